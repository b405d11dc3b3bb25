; main returns 40 + 8 + 2 - 5, which is 45.
define i32 @total(i32 %a, i32 %b, i32 %c, i32 %d) {
  %ab = add nsw i32 %a, %b
  %abc = add nsw i32 %ab, %c
  %sum = sub nsw i32 %abc, %d
  ret i32 %sum
}

define i32 @main() {
  %result = call i32 @total(i32 40, i32 8, i32 2, i32 5)
  ret i32 %result
}

; RUN: %opt -passes='print<adds>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines
; CHECK:      print<adds> for function 'total':
; CHECK-NEXT:   site 1: %ab = add i32 %a, %b
; CHECK-NEXT:   site 2: %abc = add i32 %ab, %c
; CHECK-NEXT:   tree %sum: 4 terms, height 3, least height 2
; CHECK-NEXT:     %a + %b + %c - %d
; CHECK-NEXT: print<adds> for function 'main':

; RUN: %opt -passes=add-to-sub -S %s | FileCheck %s --check-prefix=SUB
; SUB:      %1 = sub i32 0, %b
; SUB-NEXT: %ab = sub i32 %a, %1
; SUB-NEXT: %2 = sub i32 0, %c
; SUB-NEXT: %abc = sub i32 %ab, %2
; SUB-NEXT: %sum = sub nsw i32 %abc, %d

; RUN: returns() { %opt -passes="$1" %s -o %t.bc; ! lli %opaque %t.bc; ((PIPESTATUS == $2)); }
; RUN: returns 'add-to-sub' 45
; RUN: returns 'add-to-sub<site=2>' 45
; RUN: returns 'add-to-sub<mutate>' 25
; RUN: returns 'add-to-sub<mutate;site=1>' 29
; RUN: returns 'add-to-sub<mutate;site=2>' 41
; RUN: returns 'add-to-sub<drop>' 35
; RUN: returns 'add-to-sub<drop;site=1>' 37
; RUN: returns 'add-to-sub<drop;site=2>' 43
