; Swift's error slot may only be loaded and stored, so no guard can compare its address.
; RUN: %opt -passes=rebalance-adds,verify -S %s | FileCheck %s --implicit-check-not=ptrtoint
; CHECK: store ptr %at, ptr %error

target triple = "x86_64-unknown-linux-gnu"

define i32 @f(ptr %p, i64 %n, i32 %k, ptr swifterror %error) "target-cpu"="znver3" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %h = phi i32 [ 1, %entry ], [ %h1, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  store ptr %at, ptr %error
  store i32 %h, ptr %at
  %scaled = mul i32 %h, %k
  %h1 = add i32 %scaled, %x
  %i1 = add i64 %i, 1
  %done = icmp eq i64 %i1, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %h1
}
