; These vectors may be longer than the step, so that each store overwrites part of the last. What
; was stored two iterations ago must then be loaded, not kept in a register.
; SINCE: 22
; RUN: %opt -passes=rebalance-adds -S %s | FileCheck %s
target triple = "aarch64-unknown-linux-gnu"

; CHECK-LABEL: loop:
; CHECK: %older = load
define void @filter(ptr %data, i64 %n, <vscale x 4 x i32> %k) "target-features"="+sve" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %first = getelementptr [16 x i8], ptr %data, i64 %i
  %second = getelementptr i8, ptr %first, i64 16
  %third = getelementptr i8, ptr %first, i64 32
  %older = load <vscale x 4 x i32>, ptr %first, align 4
  %newer = load <vscale x 4 x i32>, ptr %second, align 4
  %half = lshr <vscale x 4 x i32> %newer, splat (i32 1)
  %mixed = xor <vscale x 4 x i32> %older, %k
  %a = add <vscale x 4 x i32> %half, %k
  %b = add <vscale x 4 x i32> %a, %older
  %c = add <vscale x 4 x i32> %b, %mixed
  store <vscale x 4 x i32> %c, ptr %third, align 4
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
