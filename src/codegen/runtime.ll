; The built-in functions. `iN` is replaced by the language's integer type.
; They are linkonce so that the linker copies only those that a program calls. No name in a
; source can hold a dot, and none of libc's does, so these clash with neither.

@espalier.number = private constant [6 x i8] c"%lld\0A\00"
@espalier.output = private constant [11 x i8] c"%s = %lld\0A\00"
@espalier.decimal = private constant [5 x i8] c"%lld\00"
@espalier.by_zero = private constant [35 x i8] c"%s:%u:%u: error: division by zero\0A\00"
@espalier.bad_count = private constant [49 x i8] c"error: the inputs are (%s): expected %d, got %d\0A\00"
@espalier.bad_input = private constant [64 x i8] c"error: input %s is `%s`, not a 64-bit integer in plain decimal\0A\00"

declare i32 @printf(ptr, ...)
declare i32 @dprintf(i32, ptr, ...)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare i32 @putchar(i32)
declare i32 @fflush(ptr)
declare i32 @strcmp(ptr, ptr)
declare i64 @strtoll(ptr, ptr, i32)
declare void @exit(i32) noreturn

define linkonce_odr void @espalier.write(i64 %value) {
entry:
  call i32 (ptr, ...) @printf(ptr @espalier.number, i64 %value)
  ret void
}

define linkonce_odr void @espalier.writeln() {
entry:
  call i32 @putchar(i32 10)
  ret void
}

define linkonce_odr void @espalier.write_output(ptr %name, i64 %value) {
entry:
  call i32 (ptr, ...) @printf(ptr @espalier.output, ptr %name, i64 %value)
  ret void
}

define linkonce_odr iN @espalier.divide(iN %dividend, iN %divisor, ptr %file, i32 %line, i32 %column) {
entry:
  switch iN %divisor, label %divide [ iN 0, label %fail
                                      iN -1, label %negate ]
divide:
  %quotient = sdiv iN %dividend, %divisor
  ret iN %quotient
negate: ; The least value over -1 wraps, where sdiv would be undefined.
  %negated = sub iN 0, %dividend
  ret iN %negated
fail:
  call i32 @fflush(ptr null)
  call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @espalier.by_zero, ptr %file, i32 %line, i32 %column)
  call void @exit(i32 1)
  unreachable
}

define linkonce_odr iN @espalier.remainder(iN %dividend, iN %divisor, ptr %file, i32 %line, i32 %column) {
entry:
  %quotient = call iN @espalier.divide(iN %dividend, iN %divisor, ptr %file, i32 %line, i32 %column)
  %multiple = mul iN %quotient, %divisor
  %remainder = sub iN %dividend, %multiple
  ret iN %remainder
}

define linkonce_odr void @espalier.expect_inputs(i32 %argc, i32 %count, ptr %names) {
entry:
  %given = sub i32 %argc, 1
  %right = icmp eq i32 %given, %count
  br i1 %right, label %done, label %fail
done:
  ret void
fail:
  call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @espalier.bad_count, ptr %names, i32 %count, i32 %given)
  call void @exit(i32 1)
  unreachable
}

; Printing the value back catches stray characters and overflow alike, with no need of errno.
define linkonce_odr i64 @espalier.read_input(ptr %argv, i32 %index, ptr %name) {
entry:
  %printed = alloca [21 x i8]
  %slot = getelementptr ptr, ptr %argv, i32 %index
  %text = load ptr, ptr %slot
  %value = call i64 @strtoll(ptr %text, ptr null, i32 10)
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %printed, i64 21, ptr @espalier.decimal, i64 %value)
  %order = call i32 @strcmp(ptr %text, ptr %printed)
  %same = icmp eq i32 %order, 0
  br i1 %same, label %done, label %fail
done:
  ret i64 %value
fail:
  call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @espalier.bad_input, ptr %name, ptr %text)
  call void @exit(i32 1)
  unreachable
}
