; ModuleID = 'espalier'
source_filename = "ir_samples/driver/recurrences.pl0"

@espalier.number = private constant [6 x i8] c"%lld\0A\00"

define i32 @main() {
entry:
  %return.addr = alloca i64, align 8
  store i64 0, ptr %return.addr, align 4
  %0 = call i64 @pl0.hash(i64 1000)
  call void @espalier.write(i64 %0)
  %1 = call i64 @pl0.fletcher(i64 1000)
  call void @espalier.write(i64 %1)
  %2 = call i64 @pl0.fibonacci(i64 90)
  call void @espalier.write(i64 %2)
  br label %exit

exit:                                             ; preds = %entry
  %3 = load i64, ptr %return.addr, align 4
  %4 = trunc i64 %3 to i32
  ret i32 %4
}

define i64 @pl0.hash(i64 %n) {
entry:
  %n.addr = alloca i64, align 8
  store i64 %n, ptr %n.addr, align 4
  %i.addr = alloca i64, align 8
  store i64 0, ptr %i.addr, align 4
  %h.addr = alloca i64, align 8
  store i64 0, ptr %h.addr, align 4
  %return.addr = alloca i64, align 8
  store i64 0, ptr %return.addr, align 4
  %0 = load i64, ptr %i.addr, align 4
  %1 = load i64, ptr %n.addr, align 4
  %2 = icmp slt i64 %0, %1
  br i1 %2, label %while.body, label %while.end

while.body:                                       ; preds = %while.body, %entry
  %3 = load i64, ptr %h.addr, align 4
  %4 = mul i64 %3, 31
  %5 = load i64, ptr %i.addr, align 4
  %6 = srem i64 %5, 251
  %7 = add i64 %4, %6
  store i64 %7, ptr %h.addr, align 4
  %8 = load i64, ptr %i.addr, align 4
  %9 = add i64 %8, 1
  store i64 %9, ptr %i.addr, align 4
  %10 = load i64, ptr %i.addr, align 4
  %11 = load i64, ptr %n.addr, align 4
  %12 = icmp slt i64 %10, %11
  br i1 %12, label %while.body, label %while.end

while.end:                                        ; preds = %while.body, %entry
  %13 = load i64, ptr %h.addr, align 4
  store i64 %13, ptr %return.addr, align 4
  br label %exit

exit:                                             ; preds = %while.end
  %14 = load i64, ptr %return.addr, align 4
  ret i64 %14
}

define i64 @pl0.fletcher(i64 %n) {
entry:
  %n.addr = alloca i64, align 8
  store i64 %n, ptr %n.addr, align 4
  %i.addr = alloca i64, align 8
  store i64 0, ptr %i.addr, align 4
  %low.addr = alloca i64, align 8
  store i64 0, ptr %low.addr, align 4
  %high.addr = alloca i64, align 8
  store i64 0, ptr %high.addr, align 4
  %return.addr = alloca i64, align 8
  store i64 0, ptr %return.addr, align 4
  %0 = load i64, ptr %i.addr, align 4
  %1 = load i64, ptr %n.addr, align 4
  %2 = icmp slt i64 %0, %1
  br i1 %2, label %while.body, label %while.end

while.body:                                       ; preds = %while.body, %entry
  %3 = load i64, ptr %low.addr, align 4
  %4 = load i64, ptr %i.addr, align 4
  %5 = srem i64 %4, 251
  %6 = add i64 %3, %5
  store i64 %6, ptr %low.addr, align 4
  %7 = load i64, ptr %high.addr, align 4
  %8 = load i64, ptr %low.addr, align 4
  %9 = add i64 %7, %8
  store i64 %9, ptr %high.addr, align 4
  %10 = load i64, ptr %i.addr, align 4
  %11 = add i64 %10, 1
  store i64 %11, ptr %i.addr, align 4
  %12 = load i64, ptr %i.addr, align 4
  %13 = load i64, ptr %n.addr, align 4
  %14 = icmp slt i64 %12, %13
  br i1 %14, label %while.body, label %while.end

while.end:                                        ; preds = %while.body, %entry
  %15 = load i64, ptr %high.addr, align 4
  %16 = mul i64 %15, 65536
  %17 = load i64, ptr %low.addr, align 4
  %18 = add i64 %16, %17
  store i64 %18, ptr %return.addr, align 4
  br label %exit

exit:                                             ; preds = %while.end
  %19 = load i64, ptr %return.addr, align 4
  ret i64 %19
}

define i64 @pl0.fibonacci(i64 %n) {
entry:
  %n.addr = alloca i64, align 8
  store i64 %n, ptr %n.addr, align 4
  %this.addr = alloca i64, align 8
  store i64 0, ptr %this.addr, align 4
  %next.addr = alloca i64, align 8
  store i64 0, ptr %next.addr, align 4
  %sum.addr = alloca i64, align 8
  store i64 0, ptr %sum.addr, align 4
  %return.addr = alloca i64, align 8
  store i64 0, ptr %return.addr, align 4
  store i64 1, ptr %next.addr, align 4
  %0 = load i64, ptr %n.addr, align 4
  %1 = icmp sgt i64 %0, 0
  br i1 %1, label %while.body, label %while.end

while.body:                                       ; preds = %while.body, %entry
  %2 = load i64, ptr %this.addr, align 4
  %3 = load i64, ptr %next.addr, align 4
  %4 = add i64 %2, %3
  store i64 %4, ptr %sum.addr, align 4
  %5 = load i64, ptr %next.addr, align 4
  store i64 %5, ptr %this.addr, align 4
  %6 = load i64, ptr %sum.addr, align 4
  store i64 %6, ptr %next.addr, align 4
  %7 = load i64, ptr %n.addr, align 4
  %8 = sub i64 %7, 1
  store i64 %8, ptr %n.addr, align 4
  %9 = load i64, ptr %n.addr, align 4
  %10 = icmp sgt i64 %9, 0
  br i1 %10, label %while.body, label %while.end

while.end:                                        ; preds = %while.body, %entry
  %11 = load i64, ptr %this.addr, align 4
  store i64 %11, ptr %return.addr, align 4
  br label %exit

exit:                                             ; preds = %while.end
  %12 = load i64, ptr %return.addr, align 4
  ret i64 %12
}

define internal void @espalier.write(i64 %value) {
entry:
  %0 = call i32 (ptr, ...) @printf(ptr @espalier.number, i64 %value)
  ret void
}

declare i32 @printf(ptr, ...)
