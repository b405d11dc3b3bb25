; ModuleID = 'espalier'
source_filename = "ir_samples/driver/gcd.pl0"

@file = private constant [26 x i8] c"ir_samples/driver/gcd.pl0\00"
@espalier.number = private constant [6 x i8] c"%lld\0A\00"
@espalier.by_zero = private constant [35 x i8] c"%s:%u:%u: error: division by zero\0A\00"

define i32 @main() {
entry:
  %return.addr = alloca i64, align 8
  store i64 0, ptr %return.addr, align 4
  %0 = call i64 @pl0.gcd(i64 84, i64 36)
  call void @espalier.write(i64 %0)
  call void @espalier.writeln()
  br label %exit

exit:                                             ; preds = %entry
  %1 = load i64, ptr %return.addr, align 4
  %2 = trunc i64 %1 to i32
  ret i32 %2
}

define i64 @pl0.gcd(i64 %a, i64 %b) {
entry:
  %a.addr = alloca i64, align 8
  store i64 %a, ptr %a.addr, align 4
  %b.addr = alloca i64, align 8
  store i64 %b, ptr %b.addr, align 4
  %t.addr = alloca i64, align 8
  store i64 0, ptr %t.addr, align 4
  %return.addr = alloca i64, align 8
  store i64 0, ptr %return.addr, align 4
  %0 = load i64, ptr %b.addr, align 4
  %1 = icmp ne i64 %0, 0
  br i1 %1, label %while.body, label %while.end

while.body:                                       ; preds = %while.body, %entry
  %2 = load i64, ptr %b.addr, align 4
  store i64 %2, ptr %t.addr, align 4
  %3 = load i64, ptr %a.addr, align 4
  %4 = load i64, ptr %a.addr, align 4
  %5 = load i64, ptr %b.addr, align 4
  %6 = call i64 @espalier.divide(i64 %4, i64 %5, ptr @file, i32 4, i32 44)
  %7 = load i64, ptr %b.addr, align 4
  %8 = mul i64 %6, %7
  %9 = sub i64 %3, %8
  store i64 %9, ptr %b.addr, align 4
  %10 = load i64, ptr %t.addr, align 4
  store i64 %10, ptr %a.addr, align 4
  %11 = load i64, ptr %b.addr, align 4
  %12 = icmp ne i64 %11, 0
  br i1 %12, label %while.body, label %while.end

while.end:                                        ; preds = %while.body, %entry
  %13 = load i64, ptr %a.addr, align 4
  store i64 %13, ptr %return.addr, align 4
  br label %exit

exit:                                             ; preds = %while.end
  %14 = load i64, ptr %return.addr, align 4
  ret i64 %14
}

define internal void @espalier.write(i64 %value) {
entry:
  %0 = call i32 (ptr, ...) @printf(ptr @espalier.number, i64 %value)
  ret void
}

declare i32 @printf(ptr, ...)

define internal void @espalier.writeln() {
entry:
  %0 = call i32 @putchar(i32 10)
  ret void
}

declare i32 @putchar(i32)

define internal i64 @espalier.divide(i64 %dividend, i64 %divisor, ptr %file, i32 %line, i32 %column) {
entry:
  switch i64 %divisor, label %divide [
    i64 0, label %fail
    i64 -1, label %negate
  ]

divide:                                           ; preds = %entry
  %quotient = sdiv i64 %dividend, %divisor
  ret i64 %quotient

negate:                                           ; preds = %entry
  %negated = sub i64 0, %dividend
  ret i64 %negated

fail:                                             ; preds = %entry
  %0 = call i32 @fflush(ptr null)
  %1 = call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @espalier.by_zero, ptr %file, i32 %line, i32 %column)
  call void @exit(i32 1)
  unreachable
}

declare i32 @fflush(ptr)

declare i32 @dprintf(i32, ptr, ...)

; Function Attrs: noreturn
declare void @exit(i32) #0

attributes #0 = { noreturn }
