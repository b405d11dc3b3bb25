; What a regrouped operation may assume, and what may not be regrouped.
; RUN: %opt -passes=rebalance-adds -S %s | FileCheck %s

; With a = d = INT_MAX and b = c = -1, nothing wraps in order, but a + d would.
; CHECK-LABEL: @nsw_goes_and_nuw_stays(
; CHECK-COUNT-3: = add nuw i32
define i32 @nsw_goes_and_nuw_stays(i32 %a, i32 %b, i32 %c, i32 %d) {
  %1 = add nuw nsw i32 %a, %b
  %2 = add nuw nsw i32 %1, %c
  %3 = add nuw nsw i32 %2, %d
  ret i32 %3
}

; CHECK-LABEL: @nuw_needs_every_add(
; CHECK-COUNT-3: = add i32
define i32 @nuw_needs_every_add(i32 %a, i32 %b, i32 %c, i32 %d) {
  %1 = add nuw i32 %a, %b
  %2 = add i32 %1, %c
  %3 = add nuw i32 %2, %d
  ret i32 %3
}

; With a = 0, c * d may wrap.
; CHECK-LABEL: @nuw_goes_from_products(
; CHECK-COUNT-3: = mul i32
define i32 @nuw_goes_from_products(i32 %a, i32 %b, i32 %c, i32 %d) {
  %1 = mul nuw i32 %a, %b
  %2 = mul nuw i32 %1, %c
  %3 = mul nuw i32 %2, %d
  ret i32 %3
}

; c + d can overflow, and one add lacks `contract`.
; CHECK-LABEL: @float_flags_intersect(
; CHECK-COUNT-3: = fadd nsz float
define float @float_flags_intersect(float %a, float %b, float %c, float %d) {
  %1 = fadd fast float %a, %b
  %2 = fadd reassoc nnan ninf nsz float %1, %c
  %3 = fadd fast float %2, %d
  ret float %3
}

; CHECK-LABEL: @sums_need_nsz(
; CHECK: %r = fadd reassoc float %abc, %d
define float @sums_need_nsz(float %a, float %b, float %c, float %d) {
  %ab = fadd reassoc float %a, %b
  %abc = fadd reassoc float %ab, %c
  %r = fadd reassoc float %abc, %d
  ret float %r
}

; CHECK-LABEL: @one_strict_add(
; CHECK: %abc = fadd float %ab, %c
; CHECK: %r = fadd fast float %abc, %d
define float @one_strict_add(float %a, float %b, float %c, float %d) {
  %ab = fadd fast float %a, %b
  %abc = fadd float %ab, %c
  %r = fadd fast float %abc, %d
  ret float %r
}

; CHECK-LABEL: @fence(
; CHECK: %r = fadd fast float %fenced, %d
define float @fence(float %a, float %b, float %c, float %d) {
  %ab = fadd fast float %a, %b
  %abc = fadd fast float %ab, %c
  %fenced = call float @llvm.arithmetic.fence.f32(float %abc)
  %r = fadd fast float %fenced, %d
  ret float %r
}

; CHECK-LABEL: @strict(
; CHECK: %r = fadd fast float %abc, %d
define float @strict(float %a, float %b, float %c, float %d) strictfp {
  %ab = fadd fast float %a, %b
  %abc = fadd fast float %ab, %c
  %r = fadd fast float %abc, %d
  ret float %r
}

; CHECK-LABEL: @minnum_needs_nnan(
; CHECK: %r = call reassoc nsz float @llvm.minnum.f32(float %abc, float %d)
define float @minnum_needs_nnan(float %a, float %b, float %c, float %d) {
  %ab = call reassoc nsz float @llvm.minnum.f32(float %a, float %b)
  %abc = call reassoc nsz float @llvm.minnum.f32(float %ab, float %c)
  %r = call reassoc nsz float @llvm.minnum.f32(float %abc, float %d)
  ret float %r
}

; A later condition may be poison when an earlier one is false.
; CHECK-LABEL: @logical_and(
; CHECK: %r = select i1 %abc, i1 %d, i1 false
define i1 @logical_and(i1 %a, i1 %b, i1 %c, i1 %d) {
  %ab = select i1 %a, i1 %b, i1 false
  %abc = select i1 %ab, i1 %c, i1 false
  %r = select i1 %abc, i1 %d, i1 false
  ret i1 %r
}

; CHECK-LABEL: @unreachable_cycle(
; CHECK: %x = add i32 %y, %a
define i32 @unreachable_cycle(i32 %a) {
  ret i32 %a
dead:
  %x = add i32 %y, %a
  %y = add i32 %x, %z
  %z = add i32 %z, %z
  br label %dead
}

declare float @llvm.arithmetic.fence.f32(float)
declare float @llvm.minnum.f32(float, float)
