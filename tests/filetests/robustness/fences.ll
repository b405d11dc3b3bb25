; Only some back ends can lower `llvm.arithmetic.fence`, and none is given new code in a type that it
; emulates.
; RUN: has() { sed "s/FLOAT/$3/g" %s | %opt -mtriple=$1 -mattr=$2 -passes=rebalance-adds -S -o %t.ll
; RUN:   llc %opaque -mattr=$2 %t.ll -o /dev/null; grep -v '^;' %t.ll | grep "$4"; }
; RUN: has x86_64 +sse2 float arithmetic.fence
; RUN: has riscv64 +f float freeze
; RUN: has riscv64 -f float '%h1 = fadd fast'
; RUN: has armv7 +vfp3 half '%h1 = fadd fast'

define FLOAT @f(FLOAT %first, ptr %p, i32 %n) "unsafe-fp-math"="true" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %h = phi FLOAT [ %first, %entry ], [ %h1, %loop ]
  %at = getelementptr FLOAT, ptr %p, i32 %i
  %a = load volatile FLOAT, ptr %at
  %b = load volatile FLOAT, ptr %at
  %c = load volatile FLOAT, ptr %at
  %square = fmul fast FLOAT %h, %h
  %sa = fadd fast FLOAT %square, %a
  %sab = fadd fast FLOAT %sa, %b
  %h1 = fadd fast FLOAT %sab, %c
  %i1 = add i32 %i, 1
  %done = icmp eq i32 %i1, %n
  br i1 %done, label %exit, label %loop
exit:
  ret FLOAT %h1
}
