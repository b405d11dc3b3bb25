; The two 16-bit formats have no conversion between them, and a target with scalable floats need not
; have scalable doubles.
; RUN: %opt -passes=rebalance-adds,verify -S %s | FileCheck %s --implicit-check-not=double
; CHECK-LABEL: @halves(
; CHECK-NOT:   blocked
; CHECK-LABEL: @scalable(
; CHECK-NOT:   blocked

target triple = "aarch64-unknown-linux-gnu"

define half @halves(ptr %p, i64 %n) "target-features"="+fullfp16,+bf16,+neon" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %h = phi half [ 0.0, %entry ], [ %h1, %loop ]
  %at = getelementptr bfloat, ptr %p, i64 %i
  %x = load bfloat, ptr %at
  %wide = fpext half %h to float
  %brain = fptrunc float %wide to bfloat
  %sum = fadd fast bfloat %brain, %x
  %back = fpext bfloat %sum to float
  %h1 = fptrunc float %back to half
  %i1 = add i64 %i, 1
  %done = icmp eq i64 %i1, %n
  br i1 %done, label %exit, label %loop
exit:
  ret half %h1
}

define <vscale x 4 x float> @scalable(<vscale x 4 x float> %a, <vscale x 4 x float> %b, i64 %n) "target-features"="+sve" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %h = phi <vscale x 4 x float> [ %b, %entry ], [ %h1, %loop ]
  %scaled = fmul fast <vscale x 4 x float> %h, %a
  %h1 = fadd fast <vscale x 4 x float> %scaled, %b
  %i1 = add i64 %i, 1
  %done = icmp eq i64 %i1, %n
  br i1 %done, label %exit, label %loop
exit:
  ret <vscale x 4 x float> %h1
}
