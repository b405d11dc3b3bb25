; The back end saves a 64-bit multiplication call only while it sees that the high word is unused.
; RUN: %opt -passes=rebalance-adds -pass-remarks-missed=rebalance-adds -disable-output %s 2>&1 | FileCheck %s
; CHECK: add chain of 5 terms not rebalanced: the target has no instructions
target triple = "riscv32-unknown-elf"

define i32 @f(i32 %a, i64 %b, i64 %c, i64 %d, i64 %e) {
  %wide = sext i32 %a to i64
  %product = mul i64 %wide, -8427210892100890503
  %1 = sub i64 %b, %product
  %2 = sub i64 %1, %c
  %3 = add i64 %2, %d
  %4 = add i64 %3, %e
  %low = trunc i64 %4 to i32
  ret i32 %low
}
