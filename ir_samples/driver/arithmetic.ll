; ModuleID = 'espalier'
source_filename = "ir_samples/driver/arithmetic.calc"

@format = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %0 = add i32 12, 3
  %1 = mul i32 5, %0
  %2 = sub i32 %1, 1
  %3 = call i32 (ptr, ...) @printf(ptr @format, i32 %2)
  ret i32 0
}

declare i32 @printf(ptr, ...)
