; ModuleID = 'espalier'
source_filename = "ir_samples/driver/nested_sum.js"

@format = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %0 = add i32 1, 2
  %1 = add i32 4, 5
  %2 = add i32 3, %1
  %3 = add i32 %0, %2
  %4 = call i32 (ptr, ...) @printf(ptr @format, i32 %3)
  ret i32 0
}

declare i32 @printf(ptr, ...)
