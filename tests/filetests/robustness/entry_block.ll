; A polynomial's guard splits the entry block, ahead of what must stay in it.
; RUN: %opt -passes=rebalance-adds,verify -S %s | FileCheck %s
; CHECK:      alloca
; CHECK-NEXT: @llvm.localescape
; CHECK:      br i1

target triple = "x86_64-pc-windows-msvc"

declare void @llvm.localescape(...)
declare void @g(ptr)

define double @f(double %x) {
  %m0 = fmul fast double 2.0, %x
  %s0 = fadd fast double %m0, 2.0
  %m1 = fmul fast double %s0, %x
  %s1 = fadd fast double %m1, 3.0
  %m2 = fmul fast double %s1, %x
  %s2 = fadd fast double %m2, 5.0
  %m3 = fmul fast double %s2, %x
  %s3 = fadd fast double %m3, 2.0
  %m4 = fmul fast double %s3, %x
  %s4 = fadd fast double %m4, 3.0
  %m5 = fmul fast double %s4, %x
  %s5 = fadd fast double %m5, 5.0
  %m6 = fmul fast double %s5, %x
  %s6 = fadd fast double %m6, 2.0
  %m7 = fmul fast double %s6, %x
  %s7 = fadd fast double %m7, 3.0
  %m8 = fmul fast double %s7, %x
  %s8 = fadd fast double %m8, 5.0
  %m9 = fmul fast double %s8, %x
  %s9 = fadd fast double %m9, 2.0
  %m10 = fmul fast double %s9, %x
  %s10 = fadd fast double %m10, 3.0
  %m11 = fmul fast double %s10, %x
  %s11 = fadd fast double %m11, 5.0
  %v = alloca i32
  call void (...) @llvm.localescape(ptr %v)
  call void @g(ptr %v)
  ret double %s11
}
