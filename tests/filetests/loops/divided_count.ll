; A division in a count gets a divisor that is neither poison nor zero.
; RUN: %opt -passes=rebalance-adds,verify -S %s | FileCheck %s
; SINCE: 19
; CHECK:      [[FROZEN:%.+]] = freeze i64
; CHECK-NEXT: [[SAFE:%.+]] = call i64 @llvm.umax.i64(i64 [[FROZEN]], i64 1)
; CHECK-NEXT: udiv i64 {{.+}}, [[SAFE]]
; CHECK:      blocked.body

define i32 @strided(ptr %p, i64 %n, i32 %gap) mustprogress {
entry:
  %wide = zext i32 %gap to i64
  %step = add nuw nsw i64 %wide, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %h = phi i32 [ 0, %entry ], [ %h1, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %m = mul i32 %h, 1000003
  %h1 = add i32 %m, %x
  %i1 = add nuw i64 %i, %step
  %more = icmp ult i64 %i1, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %h1
}
