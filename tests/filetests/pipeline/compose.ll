; Each pass sees what the last one left, LLVM's or ours, at either level.
; RUN: steps='print<adds>,rebalance-adds,print<adds>,add-to-sub,print<adds>,instcombine,print<adds>'
; RUN: for passes in "$steps" "function($steps)" "sroa,$steps" "globaldce,function($steps),globaldce"; do
; RUN:   %opt -passes="$passes" -verify-each -disable-output %s 2>&1 | FileCheck %s
; RUN: done
; CHECK:      site 1: %1 = add i32 %a, %b
; CHECK:      4 terms, height 3
; CHECK:      4 terms, height 2
; CHECK:      function 'f':
; CHECK-NEXT: tree
; CHECK:      function 'f':
; CHECK-NEXT: site 1:

; RUN: not %opt -passes='print<adds;yaml>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=PARAMETER
; PARAMETER: espalier: print<adds>: unknown parameter 'yaml'; valid parameters: json, no-json

; Other names that start like ours are LLVM's to judge.
; RUN: %opt -passes='print<loops>' -disable-output %s
; RUN: not %opt -passes=add-to-subs -disable-output %s 2>&1 | FileCheck %s --check-prefix=NAME
; NAME: unknown pass name 'add-to-subs'

define i32 @f(i32 %a, i32 %b, i32 %c, i32 %d) {
  %1 = add i32 %a, %b
  %2 = add i32 %1, %c
  %3 = add i32 %2, %d
  ret i32 %3
}
