; The inner loop's latch closes the outer loop too, and its count needs a new outer counter.
; RUN: %opt -passes=rebalance-adds,verify -pass-remarks=rebalance-adds -disable-output %s 2>&1 | FileCheck %s
; CHECK: blocked loop

target triple = "x86_64-unknown-linux-gnu"

define i32 @f(ptr %p, i64 %n, i64 %m) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 5, %entry ], [ %j1, %loop ]
  %h0 = phi i32 [ 0, %entry ], [ %h1, %loop ]
  %j1 = add i64 %j, 3
  %d = icmp eq i64 %j, %m
  br i1 %d, label %done, label %loop
loop:
  %i = phi i64 [ 0, %outer ], [ %i1, %loop ]
  %h = phi i32 [ %h0, %outer ], [ %h1, %loop ]
  %a = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %a
  %t = mul i32 %h, 12345
  %h1 = add i32 %t, %x
  %i1 = add i64 %i, 1
  %c = icmp eq i64 %i1, %j
  br i1 %c, label %outer, label %loop
done:
  ret i32 %h0
}
