; A float tree keeps what cancels in its chain, and falls back where it would leave the range.
; RUN: %opt -passes=rebalance-adds -pass-remarks=rebalance-adds -pass-remarks-missed=rebalance-adds -S %s -o %t.ll 2>&1 | FileCheck %s
; RUN: lli %opaque %t.ll

; The first two terms arrive last, and still meet first.
; CHECK: rebalanced fadd chain of 6 terms
define float @late_difference(float %a, float %b, float %c) {
  %end = fdiv float %a, 1.0
  %1 = fsub fast float %end, %b
  %2 = fadd fast float %1, %c
  %3 = fadd fast float %2, %c
  %4 = fadd fast float %3, %c
  %5 = fadd fast float %4, %c
  ret float %5
}

; CHECK: rebalanced fmul chain of 4 terms
define float @product(float %a, float %b, float %c, float %d) {
  %1 = fmul reassoc float %a, %b
  %2 = fmul reassoc float %1, %c
  %3 = fmul reassoc float %2, %d
  ret float %3
}

; Horner's rule is exact at the root 11, where the terms are large.
; CHECK: rebalanced polynomial of degree 15
define float @root(float %x) {
  %1 = call fast float @llvm.fmuladd.f32(float 3.0, float %x, float -26.0)
  %2 = call fast float @llvm.fmuladd.f32(float %1, float %x, float -70.0)
  %3 = call fast float @llvm.fmuladd.f32(float %2, float %x, float 1234490.0)
  %4 = call fast float @llvm.fmuladd.f32(float %3, float %x, float -13580230.0)
  %5 = call fast float @llvm.fmuladd.f32(float %4, float %x, float -70.0)
  %6 = call fast float @llvm.fmuladd.f32(float %5, float %x, float 1234490.0)
  %7 = call fast float @llvm.fmuladd.f32(float %6, float %x, float -13580230.0)
  %8 = call fast float @llvm.fmuladd.f32(float %7, float %x, float -70.0)
  %9 = call fast float @llvm.fmuladd.f32(float %8, float %x, float 1234490.0)
  %10 = call fast float @llvm.fmuladd.f32(float %9, float %x, float -13580230.0)
  %11 = call fast float @llvm.fmuladd.f32(float %10, float %x, float -70.0)
  %12 = call fast float @llvm.fmuladd.f32(float %11, float %x, float 1234490.0)
  %13 = call fast float @llvm.fmuladd.f32(float %12, float %x, float -13580230.0)
  %14 = call fast float @llvm.fmuladd.f32(float %13, float %x, float -70.0)
  %15 = call fast float @llvm.fmuladd.f32(float %14, float %x, float -77.0)
  ret float %15
}

; A filter that is called for each sample has its feedback in memory.
; CHECK: not rebalanced: feedback would magnify
define void @tick(ptr %state, float %a, float %b, float %c) {
  %s = load float, ptr %state
  %m = fmul fast float %s, 0x3FEFFFF000000000
  %1 = fadd fast float %m, %a
  %2 = fadd fast float %1, %b
  %3 = fadd fast float %2, %c
  store float %3, ptr %state
  ret void
}

define i32 @main() {
  %difference = call float @late_difference(float 0x4630000000000000, float 0x4630000000000000, float 1.0)
  %after_zero = call float @product(float 0.0, float 1.0, float 0x4630000000000000, float 0x4630000000000000)
  %past_tiny = call float @product(float 0x4630000000000000, float 1.0, float 0x39B0000000000000, float 0x39B0000000000000)
  %at_root = call float @root(float 11.0)
  %ok1 = fcmp oeq float %difference, 4.0
  %ok2 = fcmp oeq float %after_zero, 0.0
  %ok3 = fcmp oeq float %past_tiny, 0x39B0000000000000
  %ok4 = fcmp oeq float %at_root, 0.0
  %ok12 = select i1 %ok1, i1 %ok2, i1 false
  %ok34 = select i1 %ok3, i1 %ok4, i1 false
  %ok = select i1 %ok12, i1 %ok34, i1 false
  %status = select i1 %ok, i32 0, i32 1
  ret i32 %status
}

declare float @llvm.fmuladd.f32(float, float, float)
