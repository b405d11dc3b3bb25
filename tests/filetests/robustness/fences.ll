; Only some back ends can lower `llvm.arithmetic.fence`, and none is given new code in a type that it
; emulates.
; RUN: has() { sed "s/FLOAT/$3/g" %s | %opt -mtriple=$1 -mattr=$2 -passes=rebalance-adds -S -o %t.ll
; RUN:   llc %opaque -mattr=$2 %t.ll -o /dev/null; grep -v '^;' %t.ll | grep "$4"; }
; RUN: has x86_64 +sse2 float arithmetic.fence
; RUN: has riscv64 +m,+f,+d float 'freeze float %[0-9]'
; RUN: has riscv64 +m,-f float 'br i1 %done, label %exit, label %loop$'
; RUN: has armv7 +vfp3 half 'br i1 %done, label %exit, label %loop$'

define FLOAT @f(FLOAT %first, FLOAT %a, ptr %p, i64 %n) "unsafe-fp-math"="true" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %h = phi FLOAT [ %first, %entry ], [ %h1, %loop ]
  %at = getelementptr FLOAT, ptr %p, i64 %i
  %x = load FLOAT, ptr %at
  %scaled = fmul fast FLOAT %h, %a
  %h1 = fadd fast FLOAT %scaled, %x
  %i1 = add i64 %i, 1
  %done = icmp eq i64 %i1, %n
  br i1 %done, label %exit, label %loop
exit:
  ret FLOAT %h1
}
