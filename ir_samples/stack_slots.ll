; a + b + c + d, hidden by a stack slot, a copy and a dead use.
define i32 @hidden(i32 %a, i32 %b, i32 %c, i32 %d) {
  %slot = alloca i32
  %ab = add i32 %a, %b
  store i32 %ab, ptr %slot
  %x = load i32, ptr %slot
  %copy = or i32 %x, 0
  %abc = add i32 %copy, %c
  %dead = mul i32 %abc, %abc
  %sum = add i32 %abc, %d
  ret i32 %sum
}

; RUN: %opt -passes=mem2reg-rebalance -S %s | FileCheck %s
; CHECK:      define
; CHECK-NEXT: [[AB:%.+]] = add i32 %a, %b
; CHECK-NEXT: [[CD:%.+]] = add i32 %c, %d
; CHECK-NEXT: %sum = add i32 [[AB]], [[CD]]
; CHECK-NEXT: ret i32 %sum

; Without the clean-up there is no chain to see.
; RUN: %opt -passes=mem2reg,rebalance-adds -S %s | FileCheck %s --check-prefix=HIDDEN
; HIDDEN: %sum = add i32 %abc, %d
