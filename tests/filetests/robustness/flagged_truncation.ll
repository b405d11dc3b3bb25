; The hash truncates each word itself. The truncation beside it is poison for most of them.
; SINCE: 19
; RUN: %opt -passes=rebalance-adds -S %s | FileCheck %s
; CHECK:      blocked.body:
; CHECK-NOT:  trunc nsw
; CHECK:      blocked.join:

target triple = "aarch64-unknown-linux-gnu"

define i32 @f(ptr noalias %in, ptr noalias %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %h = phi i32 [ 0, %entry ], [ %h1, %loop ]
  %from = getelementptr i32, ptr %in, i64 %i
  %word = load i32, ptr %from
  %fits = icmp ult i32 %word, 32768
  %exact = trunc nsw i32 %word to i16
  %kept = select i1 %fits, i16 %exact, i16 0
  %to = getelementptr i16, ptr %out, i64 %i
  store i16 %kept, ptr %to
  %high = shl i32 %word, 16
  %low = ashr exact i32 %high, 16
  %scaled = mul i32 %h, 31
  %h1 = add i32 %scaled, %low
  %i1 = add i64 %i, 1
  %done = icmp eq i64 %i1, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %h1
}
