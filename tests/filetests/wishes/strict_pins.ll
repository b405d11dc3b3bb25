; In a `strictfp` function every call has that attribute, new ones too.
; RUN: %opt -passes=rebalance-adds -S %s | FileCheck %s
; CHECK: call i32 asm "", "=r,0"({{.*}}) [[STRICT:#[0-9]+]]
; CHECK: attributes [[STRICT]] = {{.*}} strictfp
target triple = "x86_64-unknown-linux-gnu"

define i32 @mix(ptr %p, i64 %n) strictfp {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %h = phi i32 [ 1, %entry ], [ %h1, %loop ]
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %c = load volatile i32, ptr %p
  %square = mul i32 %h, %h
  %sa = add i32 %square, %a
  %sab = add i32 %sa, %b
  %h1 = add i32 %sab, %c
  %i1 = add i64 %i, 1
  %done = icmp eq i64 %i1, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %h1
}
