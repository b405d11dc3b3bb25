; At one bit, the switch of an intrinsic has the type of its lanes, and must still stay scalar.
; RUN: %opt -passes=rebalance-adds,verify -pass-remarks=rebalance-adds -disable-output %s 2>&1 | FileCheck %s
; CHECK: blocked loop

target triple = "x86_64-unknown-linux-gnu"

declare i1 @llvm.abs.i1(i1, i1)
declare i1 @llvm.ctlz.i1(i1, i1)

define i32 @f(ptr %p, i64 %n) "target-cpu"="znver3" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %h = phi i32 [ 1, %entry ], [ %h1, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %bit = trunc i32 %x to i1
  %size = call i1 @llvm.abs.i1(i1 %bit, i1 false)
  %zeros = call i1 @llvm.ctlz.i1(i1 %size, i1 false)
  %y = zext i1 %zeros to i32
  %scaled = mul i32 %h, 12345
  %h1 = add i32 %scaled, %y
  %i1 = add i64 %i, 1
  %done = icmp eq i64 %i1, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %h1
}
