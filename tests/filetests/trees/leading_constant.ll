; A constant that is only multiplied needs no pin, so Horner's rule here has nothing to gain.
; RUN: %opt -passes=rebalance-adds -pass-remarks=rebalance-adds -pass-remarks-missed=rebalance-adds \
; RUN:   -disable-output %s 2>&1 | FileCheck %s
; CHECK: polynomial of degree 2 not rebalanced

target triple = "x86_64-unknown-linux-gnu"

define i64 @f(i64 %a, i64 %x, i64 %y) {
  %late = udiv i64 %a, %y
  %top = mul i64 1000, %x
  %inner = add i64 %a, %top
  %scaled = mul i64 %inner, %x
  %sum = add i64 %scaled, %late
  ret i64 %sum
}
