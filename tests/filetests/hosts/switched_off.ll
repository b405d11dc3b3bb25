; A front end turns the pass off with a function attribute.
; RUN: %opt -passes=rebalance-adds -S %s | FileCheck %s

; CHECK-LABEL: @off(
; CHECK: %abc = add i32 %ab, %c
define i32 @off(i32 %a, i32 %b, i32 %c, i32 %d) "espalier-off"="true" {
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %sum = add i32 %abc, %d
  ret i32 %sum
}

; CHECK-LABEL: @on(
; CHECK: add i32 %c, %d
define i32 @on(i32 %a, i32 %b, i32 %c, i32 %d) "espalier-off"="false" {
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %sum = add i32 %abc, %d
  ret i32 %sum
}
