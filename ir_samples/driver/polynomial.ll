; ModuleID = 'espalier'
source_filename = "ir_samples/driver/polynomial.sv"

@file = private constant [32 x i8] c"ir_samples/driver/polynomial.sv\00"
@espalier.by_zero = private constant [35 x i8] c"%s:%u:%u: error: division by zero\0A\00"

define void @assignments(i64 %x, i64 %count, i64 %c3, i64 %c2, i64 %c1, i64 %c0, ptr %mean, ptr %cubic, ptr %digit) {
entry:
  %0 = mul i64 %c3, %x
  %1 = add i64 %0, %c2
  %2 = mul i64 %1, %x
  %3 = add i64 %2, %c1
  %4 = mul i64 %3, %x
  %5 = add i64 %4, %c0
  store i64 %5, ptr %cubic, align 4
  %6 = add i64 %5, %x
  %7 = call i64 @espalier.divide(i64 %6, i64 %count, ptr @file, i32 3, i32 27)
  store i64 %7, ptr %mean, align 4
  %8 = sub i64 0, %5
  %9 = srem i64 %8, 10
  store i64 %9, ptr %digit, align 4
  ret void
}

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
