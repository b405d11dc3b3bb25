; The counter could step over its limit and wrap, so its test is an exit like any other.
; RUN: %opt -passes=rebalance-adds -pass-remarks=rebalance-adds -disable-output %s 2>&1 | FileCheck %s
; CHECK: blocked loop

target triple = "x86_64-unknown-linux-gnu"

define i64 @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %i1, %loop ]
  %h = phi i64 [ 0, %entry ], [ %h1, %loop ]
  %at = getelementptr i64, ptr %p, i64 %i
  %x = load i64, ptr %at
  %scaled = mul i64 %h, 1000003
  %h1 = add i64 %scaled, %x
  %i1 = add i64 %i, -8
  %more = icmp ugt i64 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %h1
}
