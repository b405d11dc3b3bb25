; ModuleID = 'espalier'
source_filename = "ir_samples/driver/scopes.pl0"

@latest.calls = internal global ptr null
@latest.n = internal global ptr null
@latest.total = internal global ptr null
@espalier.number = private constant [6 x i8] c"%lld\0A\00"

define i32 @main() {
entry:
  %calls.addr = alloca i64, align 8
  store i64 0, ptr %calls.addr, align 4
  %0 = load ptr, ptr @latest.calls, align 8
  store ptr %calls.addr, ptr @latest.calls, align 8
  %return.addr = alloca i64, align 8
  store i64 0, ptr %return.addr, align 4
  %1 = call i64 @pl0.triangle(i64 10)
  call void @espalier.write(i64 %1)
  %2 = load ptr, ptr @latest.calls, align 8
  %3 = load i64, ptr %2, align 4
  call void @espalier.write(i64 %3)
  br label %exit

exit:                                             ; preds = %entry
  store ptr %0, ptr @latest.calls, align 8
  %4 = load i64, ptr %return.addr, align 4
  %5 = trunc i64 %4 to i32
  ret i32 %5
}

define i64 @pl0.triangle(i64 %n) {
entry:
  %n.addr = alloca i64, align 8
  store i64 %n, ptr %n.addr, align 4
  %0 = load ptr, ptr @latest.n, align 8
  store ptr %n.addr, ptr @latest.n, align 8
  %total.addr = alloca i64, align 8
  store i64 0, ptr %total.addr, align 4
  %1 = load ptr, ptr @latest.total, align 8
  store ptr %total.addr, ptr @latest.total, align 8
  %return.addr = alloca i64, align 8
  store i64 0, ptr %return.addr, align 4
  %2 = load ptr, ptr @latest.n, align 8
  %3 = load i64, ptr %2, align 4
  %4 = icmp eq i64 %3, 0
  br i1 %4, label %if.then, label %if.end

if.then:                                          ; preds = %entry
  store i64 0, ptr %return.addr, align 4
  br label %exit

if.end:                                           ; preds = %entry
  %5 = load ptr, ptr @latest.n, align 8
  %6 = load i64, ptr %5, align 4
  %7 = sub i64 %6, 1
  %8 = call i64 @pl0.triangle(i64 %7)
  %9 = call i64 @pl0.add(i64 %8)
  %10 = load ptr, ptr @latest.total, align 8
  %11 = load i64, ptr %10, align 4
  %12 = add i64 %9, %11
  store i64 %12, ptr %return.addr, align 4
  br label %exit

exit:                                             ; preds = %if.end, %if.then
  store ptr %0, ptr @latest.n, align 8
  store ptr %1, ptr @latest.total, align 8
  %13 = load i64, ptr %return.addr, align 4
  ret i64 %13
}

define i64 @pl0.add(i64 %amount) {
entry:
  %amount.addr = alloca i64, align 8
  store i64 %amount, ptr %amount.addr, align 4
  %return.addr = alloca i64, align 8
  store i64 0, ptr %return.addr, align 4
  %0 = load ptr, ptr @latest.calls, align 8
  %1 = load i64, ptr %0, align 4
  %2 = add i64 %1, 1
  %3 = load ptr, ptr @latest.calls, align 8
  store i64 %2, ptr %3, align 4
  %4 = load ptr, ptr @latest.total, align 8
  %5 = load i64, ptr %4, align 4
  %6 = load i64, ptr %amount.addr, align 4
  %7 = add i64 %5, %6
  %8 = load ptr, ptr @latest.n, align 8
  %9 = load i64, ptr %8, align 4
  %10 = add i64 %7, %9
  %11 = load ptr, ptr @latest.total, align 8
  store i64 %10, ptr %11, align 4
  br label %exit

exit:                                             ; preds = %entry
  %12 = load i64, ptr %return.addr, align 4
  ret i64 %12
}

define internal void @espalier.write(i64 %value) {
entry:
  %0 = call i32 (ptr, ...) @printf(ptr @espalier.number, i64 %value)
  ret void
}

declare i32 @printf(ptr, ...)
