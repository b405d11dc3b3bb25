; RUN: %opt -passes='print<adds>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines

; A partial sum with two uses ends one tree and is a term of the next.
; CHECK-LABEL: print<adds> for function 'shared':
; CHECK:       site 5: %e = add i32 %d, %x
; CHECK-NEXT:  tree %b: 3 terms, height 2, least height 2
; CHECK-NEXT:    %x + %y + 7
; CHECK-NEXT:  tree %e: 4 terms, height 3, least height 2
; CHECK-NEXT:    %b + %y + %b + %x
define i32 @shared(i32 %x, i32 %y) {
  %a = add i32 %x, %y
  %b = add i32 %a, 7
  %c = add i32 %b, %y
  %d = add i32 %c, %b
  %e = add i32 %d, %x
  ret i32 %e
}

; CHECK-NEXT: print<adds> for function 'signs':
; CHECK-NEXT: site 6: %ab = add <2 x i8> %a, %b
; CHECK-NEXT: tree %all: 4 terms, height 2, least height 2
; CHECK-NEXT:   %a + %b - %c + %d
define <2 x i8> @signs(<2 x i8> %a, <2 x i8> %b, <2 x i8> %c, <2 x i8> %d) {
  %ab = add <2 x i8> %a, %b
  %cd = sub <2 x i8> %c, %d
  %all = sub <2 x i8> %ab, %cd
  ret <2 x i8> %all
}

; CHECK-NEXT: print<adds> for function 'floats':
; CHECK-NEXT: %ab = fadd float %minus, %b
; CHECK-NEXT: %abc = fadd float %ab, %c
; CHECK-NEXT: %d = fadd float %abc, %a
; CHECK-NEXT: %e = fadd float %d, %b
; CHECK-NEXT: tree %abc: 3 terms, height 2, least height 2 given reassoc and nsz
; CHECK-NEXT:   - %a + %b + %c
; CHECK-NEXT: tree %e: 3 terms, height 2, least height 2
; CHECK-NEXT:   %abc + %a + %b
define float @floats(float %a, float %b, float %c) {
  %minus = fneg float %a
  %ab = fadd float %minus, %b
  %abc = fadd float %ab, %c
  %d = fadd reassoc nsz float %abc, %a
  %e = fadd reassoc nsz float %d, %b
  ret float %e
}

; Horner's rule and a chain of another operator hold no tree of adds.
; CHECK-NEXT: print<adds> for function 'others':
; CHECK-NEXT: site 7: %b = add i32 %a, 1
; CHECK-NEXT: site 8: %d = add i32 %c, 2
; CHECK-NEXT: site 9: %f = add i32 %e, 3
; CHECK-NEXT: site 10: %own = add i32 %own, %own
; CHECK-NOT:  {{.+}}
define i32 @others(i32 %x, i32 %y) {
  %a = mul i32 %y, %x
  %b = add i32 %a, 1
  %c = mul i32 %b, %x
  %d = add i32 %c, 2
  %e = mul i32 %d, %x
  %f = add i32 %e, 3
  %g = xor i32 %f, %x
  %h = xor i32 %g, %y
  ret i32 %h
dead:
  %own = add i32 %own, %own
  ret i32 %own
}
