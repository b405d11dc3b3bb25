; Scalable vectors are regrouped like others. Their loads are never merged or reordered, since
; nothing bounds their size.
; SINCE: 22
; RUN: %opt -passes=rebalance-adds -mtriple=aarch64-linux-gnu -mattr=+sve -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: llc %t.ll -o %t
; RUN: %opt -passes=rebalance-adds -disable-output %s
; RUN: %opt -passes=rebalance-adds -mtriple=riscv64-linux-gnu -mattr=+v %s | llc -o %t

; CHECK-LABEL: @chain(
; CHECK: add <vscale x 4 x i32> %c, %d
define <vscale x 4 x i32> @chain(<vscale x 4 x i32> %a, <vscale x 4 x i32> %b, <vscale x 4 x i32> %c, <vscale x 4 x i32> %d) {
  %ab = add <vscale x 4 x i32> %a, %b
  %abc = add <vscale x 4 x i32> %ab, %c
  %abcd = add <vscale x 4 x i32> %abc, %d
  ret <vscale x 4 x i32> %abcd
}

; CHECK-LABEL: @sum(
; CHECK: blocked.body
define <vscale x 4 x float> @sum(ptr %data, i64 %n, <vscale x 4 x float> %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi <vscale x 4 x float> [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr <vscale x 4 x float>, ptr %data, i64 %i
  %x = load <vscale x 4 x float>, ptr %at
  %next = fadd fast <vscale x 4 x float> %state, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret <vscale x 4 x float> %next
}

; CHECK-LABEL: @watched_sum(
; CHECK: call i1 @llvm.vector.reduce.and.nxv4i1
define <vscale x 4 x float> @watched_sum(ptr %data, i64 %n, <vscale x 4 x float> %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi <vscale x 4 x float> [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr <vscale x 4 x float>, ptr %data, i64 %i
  %x = load <vscale x 4 x float>, ptr %at
  %next = fadd fast <vscale x 4 x float> %state, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret <vscale x 4 x float> %next
}

; CHECK-LABEL: @stores(
; CHECK-NOT: ptrtoint
define <vscale x 4 x i32> @stores(ptr %data, i64 %n, <vscale x 4 x i32> %start, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi <vscale x 4 x i32> [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr <vscale x 4 x i32>, ptr %data, i64 %i
  %x = load <vscale x 4 x i32>, ptr %at
  %scaled = mul <vscale x 4 x i32> %state, splat (i32 31)
  %next = add <vscale x 4 x i32> %scaled, %x
  %to = getelementptr <vscale x 4 x i32>, ptr %out, i64 %i
  store <vscale x 4 x i32> %next, ptr %to
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret <vscale x 4 x i32> %next
}
