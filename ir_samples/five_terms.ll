; *o = a + b + c + d + e, as a front end emits it: four adds, each waiting for the last.
define void @five_terms(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, ptr %o) {
  %ab = add nsw i32 %a, %b
  %abc = add nsw i32 %ab, %c
  %abcd = add nsw i32 %abc, %d
  %sum = add nsw i32 %abcd, %e
  store i32 %sum, ptr %o
  ret void
}

; RUN: %opt -passes=rebalance-adds -S %s | FileCheck %s
; CHECK:      [[AB:%.+]] = add i32 %a, %b
; CHECK-NEXT: [[CD:%.+]] = add i32 %c, %d
; CHECK-NEXT: [[ABE:%.+]] = add i32 %e, [[AB]]
; CHECK-NEXT: %sum = add i32 [[CD]], [[ABE]]
; CHECK-NEXT: store i32 %sum, ptr %o
