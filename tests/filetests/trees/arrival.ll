; Late terms join last, wherever they come from, and the back end keeps it so.
; RUN: %opt -passes='rebalance-adds<no-loops>' -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: llc %opaque < %t.ll | FileCheck %s --check-prefix=ASM
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @from_another_block(
; CHECK: %r = add i32 {{%[0-9]+}}, %late
define i32 @from_another_block(i32 %a, i32 %b, i32 %c, i32 %d, i1 %go) {
  %late = udiv i32 %a, %b
  br i1 %go, label %sum, label %none
sum:
  %x = add i32 %late, %b
  %y = add i32 %x, %c
  %r = add i32 %y, %d
  ret i32 %r
none:
  ret i32 %late
}

; CHECK-LABEL: @through_memory(
; CHECK: %r = add i32 {{%[0-9]+}}, %late
define i32 @through_memory(i32 %a, i32 %b, ptr %p, ptr %q, ptr %s) {
  %quotient = udiv i32 %a, %b
  store i32 %quotient, ptr %p
  %late = load i32, ptr %p
  %c = load i32, ptr %q
  %d = load i32, ptr %s
  %x = add i32 %late, %c
  %y = add i32 %x, %d
  %z = add i32 %y, %a
  %r = add i32 %z, %b
  ret i32 %r
}

; The invariants and the constant join before the loop, and the phi last.
; CHECK-LABEL: @carried(
; CHECK-NEXT: entry:
; CHECK-NEXT: add i32 %a, 9
; CHECK-NEXT: add i32 {{.*}}%b
; CHECK: [[PIN:%.+]] = call i32 asm "", "=r,0"
; CHECK-NEXT: %sum = add i32 [[PIN]], %s
; ASM-LABEL: carried:
; ASM: #NO_APP
; ASM-NEXT: {{add|lea}}l
; ASM-NOT: addl
; ASM: roll
define i32 @carried(ptr %in, i64 %n, i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %mixed, %loop ]
  %p = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %p
  %sa = add i32 %s, %a
  %sx = add i32 %sa, %x
  %sb = add i32 %sx, %b
  %sum = add i32 %sb, 9
  %mixed = call i32 @llvm.fshl.i32(i32 %sum, i32 %sum, i32 5)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %mixed
}

; The newest sample joins last, and comes from a register.
; CHECK-LABEL: @stored_last_time(
; CHECK: [[FIRST:%.+]] = load i32, ptr
; CHECK: loop:
; CHECK: %newest = phi i32 [ [[FIRST]], %entry ], [ %y, %loop ]
; CHECK: %product = mul i32 %newest, %c
; CHECK: %sum = add i32 {{%[0-9]+}}, %product
define void @stored_last_time(ptr noalias %in, ptr noalias %out, i64 %n, i32 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %previous = getelementptr inbounds i32, ptr %out, i64 %i
  %newest = load i32, ptr %previous
  %product = mul i32 %newest, %c
  %p = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %p
  %half = lshr i32 %x, 1
  %mask = and i32 %x, 85
  %a = add i32 %product, %x
  %b = add i32 %a, %half
  %sum = add i32 %b, %mask
  %y = ashr i32 %sum, 3
  %current = getelementptr inbounds i32, ptr %out, i64 %next
  store i32 %y, ptr %current
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Constants that fold into one are kept early too.
; CHECK-LABEL: @two_constants(
; CHECK: [[EARLY:%.+]] = add i64 %a, 12
; CHECK-NEXT: call i64 asm "", "=r,0"(i64 [[EARLY]])
define i64 @two_constants(i64 %a, i64 %b) {
  %late = mul i64 %b, %b
  %1 = add i64 %late, 5
  %2 = add i64 %1, %a
  %3 = add i64 %2, 7
  ret i64 %3
}

; Two chains of fused multiply-adds stay two.
; ASM-LABEL: fused:
; ASM-DAG: vmulss
; ASM-DAG: vaddss
define float @fused(float %a, float %b, float %c, float %d, float %e, float %f, float %g, float %h) "target-cpu"="znver3" {
  %1 = fmul fast float %a, %a
  %2 = call fast float @llvm.fma.f32(float %b, float %b, float %1)
  %3 = call fast float @llvm.fma.f32(float %c, float %c, float %2)
  %4 = call fast float @llvm.fma.f32(float %d, float %d, float %3)
  %5 = call fast float @llvm.fma.f32(float %e, float %e, float %4)
  %6 = call fast float @llvm.fma.f32(float %f, float %f, float %5)
  %7 = call fast float @llvm.fma.f32(float %g, float %g, float %6)
  %8 = call fast float @llvm.fma.f32(float %h, float %h, float %7)
  ret float %8
}

declare i32 @llvm.fshl.i32(i32, i32, i32)
declare float @llvm.fma.f32(float, float, float)
