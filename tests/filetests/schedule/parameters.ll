; RUN: schedule() { %opt -passes="print<schedule><$1>" -disable-output %s 2>&1; }

; RUN: schedule 'add-delay=0.8;multiply-delay=0.5' | FileCheck --check-prefix=REGISTER %s
; REGISTER:      2 cycles
; REGISTER:      %s add 1 1 0 1 adder 1
; REGISTER-NEXT: %p mul 2 2 0 2 multiplier 1
; REGISTER:      after cycle 1: 1 register, 32 bits

; RUN: schedule 'add-delay=0.7;multiply-delay=0.3' | FileCheck --check-prefix=CHAINED %s
; CHAINED:      1 cycles
; CHAINED:      %s add 1 1 0 1 0   adder 1
; CHAINED-NEXT: %p mul 1 1 0 1 0.7 multiplier 1
; CHAINED-NOT:  register
; CHAINED:      'divisions'
define i32 @add_then_multiply(i32 %a, i32 %b, i32 %c) {
  %s = add i32 %a, %b
  %p = mul i32 %s, %c
  ret i32 %p
}

; RUN: divisions() { schedule "$1" | sed -n "/'divisions'/{n;p}"; }
; RUN: divisions '' | grep ': 8 cycles'
; RUN: divisions 'dividers=1' | grep ': 24 cycles'
; RUN: divisions 'dividers=2;divide-delay=2.5' | grep ': 6 cycles'
; RUN: divisions 'dividers=1;pipelined' | grep ': 10 cycles'
; RUN: divisions 'dividers=1;pipelined-dividers' | grep ': 10 cycles'
; RUN: divisions 'dividers=1;pipelined;no-pipelined-dividers' | grep ': 24 cycles'
; RUN: divisions 'dividers=4294967295;memory-ports=0' | grep ': 8 cycles'
define void @divisions(i32 %a, i32 %b, float %x) {
  %1 = sdiv i32 %a, %b
  %2 = urem i32 %a, %b
  %3 = frem float %x, %x
  ret void
}

; RUN: refuses() { not %opt -passes="$1" -disable-output %s 2>&1 | grep -F "$2"; }
; RUN: refuses 'print<schedule><multipliers=0>' \
; RUN:   "multipliers=0, but '%p = mul' in function 'add_then_multiply' needs one"
; RUN: refuses 'dot-dfg<adders=0>' "adders=0, but"
; RUN: refuses 'print<schedule><adders=-1>' "parameter 'adders' needs a whole number"
; RUN: for delay in -1 nan inf 257 ''; do
; RUN:   refuses "print<schedule><add-delay=$delay>" "parameter 'add-delay' needs a number of cycles from 0"
; RUN: done
; RUN: refuses 'rebalance-adds<multiply-delay=-0.5>' "parameter 'multiply-delay' needs a number"
; RUN: refuses 'print<schedule><adder=1>' "unknown parameter 'adder'; valid parameters: json, no-json, adders=N"
