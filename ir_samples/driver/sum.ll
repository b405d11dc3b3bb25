; ModuleID = 'espalier'
source_filename = "ir_samples/driver/sum.sv"

define void @assignments(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, ptr %o) {
entry:
  %0 = add i64 %a, %b
  %1 = add i64 %0, %c
  %2 = add i64 %1, %d
  %3 = add i64 %2, %e
  store i64 %3, ptr %o, align 4
  ret void
}
