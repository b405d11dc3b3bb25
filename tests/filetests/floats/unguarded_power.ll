; Without `nsz` a running power is only a product, whose range no guard would see.
; RUN: %opt -passes=rebalance-adds -pass-remarks-missed=rebalance-adds -disable-output %s 2>&1 | FileCheck %s
; CHECK: loop not blocked: needs -ffast-math

define void @powers(float %first, float %factor, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %power = phi float [ %first, %entry ], [ %next, %loop ]
  %next = fmul reassoc float %power, %factor
  %at = getelementptr float, ptr %out, i64 %i
  store float %next, ptr %at
  %i1 = add i64 %i, 1
  %done = icmp eq i64 %i1, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
