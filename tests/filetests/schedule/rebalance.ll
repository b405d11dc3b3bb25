; Given a datapath, the rebalancer keeps whichever shape schedules shorter on it.
; RUN: cycles() {
; RUN:   %opt -passes="$2print<schedule><json;$3>" -disable-output %s 2>&1 \
; RUN:     | jq -s --arg name "$1" 'map(select(.function == $name).cycles) | add'
; RUN: }
; RUN: goes() { [[ "$(cycles $1 '' "$2") $(cycles $1 "rebalance-adds<$2>," "$2")" == "$3 $4" ]]; }

; RUN: goes sum 'adders=2' 15 8
; RUN: goes sum 'adders=1' 15 15
; RUN: goes sum 'datapath' 15 4
; RUN: goes sum 'add-delay=0.25' 4 1
; RUN: goes dot 'adders=1;multipliers=1' 33 33
; RUN: goes dot 'adders=2;multipliers=4' 17 11
; RUN: goes horner 'datapath' 12 7
; RUN: goes horner 'multipliers=1' 12 11
; RUN: goes twins 'datapath' 4 3
; RUN: goes strict 'datapath' 3 3
; RUN: goes fused 'datapath' 6 5
; RUN: goes two_blocks 'datapath' 4 3

; What does not gain is not touched, and a second run changes nothing.
; RUN: %opt -passes=verify -S %s -o old.ll
; RUN: %opt -passes='rebalance-adds<adders=1;multipliers=1>' -S %s -o one.ll
; RUN: diff <(sed -n '/@sum/,/@horner/p' old.ll) <(sed -n '/@sum/,/@horner/p' one.ll)
; RUN: two='rebalance-adds<adders=2;multipliers=4>'
; RUN: diff <(%opt -passes=$two -S %s) <(%opt -passes=$two,$two -S %s)

; RUN: %opt -passes='rebalance-adds<adders=2>' -pass-remarks=rebalance-adds -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; CHECK: rebalanced add chain of 16 terms: 15 -> 8 cycles
; RUN: not %opt -passes='rebalance-adds<adders=0>' -disable-output %s 2>&1 | grep "^error: espalier: adders=0, but"

define i32 @sum(i32 %x0, i32 %x1, i32 %x2, i32 %x3, i32 %x4, i32 %x5, i32 %x6, i32 %x7, i32 %x8, i32 %x9, i32 %x10, i32 %x11, i32 %x12, i32 %x13, i32 %x14, i32 %x15) {
  %a1 = add i32 %x0, %x1
  %a2 = add i32 %a1, %x2
  %a3 = add i32 %a2, %x3
  %a4 = add i32 %a3, %x4
  %a5 = add i32 %a4, %x5
  %a6 = add i32 %a5, %x6
  %a7 = add i32 %a6, %x7
  %a8 = add i32 %a7, %x8
  %a9 = add i32 %a8, %x9
  %a10 = add i32 %a9, %x10
  %a11 = add i32 %a10, %x11
  %a12 = add i32 %a11, %x12
  %a13 = add i32 %a12, %x13
  %a14 = add i32 %a13, %x14
  %a15 = add i32 %a14, %x15
  ret i32 %a15
}

define i32 @dot(i32 %x0, i32 %x1, i32 %x2, i32 %x3, i32 %x4, i32 %x5, i32 %x6, i32 %x7, i32 %x8, i32 %x9, i32 %x10, i32 %x11, i32 %x12, i32 %x13, i32 %x14, i32 %x15, i32 %y) {
  %m0 = mul i32 %x0, %y
  %m1 = mul i32 %x1, %y
  %a1 = add i32 %m0, %m1
  %m2 = mul i32 %x2, %y
  %a2 = add i32 %a1, %m2
  %m3 = mul i32 %x3, %y
  %a3 = add i32 %a2, %m3
  %m4 = mul i32 %x4, %y
  %a4 = add i32 %a3, %m4
  %m5 = mul i32 %x5, %y
  %a5 = add i32 %a4, %m5
  %m6 = mul i32 %x6, %y
  %a6 = add i32 %a5, %m6
  %m7 = mul i32 %x7, %y
  %a7 = add i32 %a6, %m7
  %m8 = mul i32 %x8, %y
  %a8 = add i32 %a7, %m8
  %m9 = mul i32 %x9, %y
  %a9 = add i32 %a8, %m9
  %m10 = mul i32 %x10, %y
  %a10 = add i32 %a9, %m10
  %m11 = mul i32 %x11, %y
  %a11 = add i32 %a10, %m11
  %m12 = mul i32 %x12, %y
  %a12 = add i32 %a11, %m12
  %m13 = mul i32 %x13, %y
  %a13 = add i32 %a12, %m13
  %m14 = mul i32 %x14, %y
  %a14 = add i32 %a13, %m14
  %m15 = mul i32 %x15, %y
  %a15 = add i32 %a14, %m15
  ret i32 %a15
}

define i32 @horner(i32 %x, i32 %c0, i32 %c1, i32 %c2, i32 %c3, i32 %c4) {
  %m3 = mul i32 %c4, %x
  %a3 = add i32 %m3, %c3
  %m2 = mul i32 %a3, %x
  %a2 = add i32 %m2, %c2
  %m1 = mul i32 %a2, %x
  %a1 = add i32 %m1, %c1
  %m0 = mul i32 %a1, %x
  %a0 = add i32 %m0, %c0
  ret i32 %a0
}

; Neither chain gains unless the other changes too.
define i32 @twins(i32 %a, i32 %b, i32 %c, i32 %d) {
  %1 = add i32 %a, %b
  %2 = sub i32 %1, %c
  %3 = add i32 %2, %d
  %4 = xor i32 %a, %b
  %5 = xor i32 %4, %c
  %6 = xor i32 %5, %d
  %7 = and i32 %3, %6
  ret i32 %7
}

define float @strict(float %a, float %b, float %c, float %d) {
  %1 = fadd float %a, %b
  %2 = fadd float %1, %c
  %3 = fadd float %2, %d
  ret float %3
}

define float @fused(float %a, float %b, float %c, float %d, float %e) {
  %1 = call fast float @llvm.fmuladd.f32(float %a, float %a, float %e)
  %2 = call fast float @llvm.fmuladd.f32(float %b, float %b, float %1)
  %3 = call fast float @llvm.fmuladd.f32(float %c, float %c, float %2)
  %4 = call fast float @llvm.fmuladd.f32(float %d, float %d, float %3)
  ret float %4
}

define i32 @two_blocks(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e) {
  %ab = add i32 %a, %b
  br label %next
next:
  %abc = add i32 %ab, %c
  %abcd = add i32 %abc, %d
  %all = add i32 %abcd, %e
  ret i32 %all
}

declare float @llvm.fmuladd.f32(float, float, float)
