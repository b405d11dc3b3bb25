; With no target, equally early terms reach the least height, for every operator and type.
; RUN: %opt -passes=rebalance-adds -pass-remarks=rebalance-adds -S %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=REMARK
; RUN: FileCheck %s < %t.ll
; A second run changes nothing.
; RUN: %opt -passes=rebalance-adds -S < %t.ll | sed 's/ *;.*//' | diff - <(sed 's/ *;.*//' %t.ll)

; REMARK: add chain of 4 terms: 3 -> 2 cycles
; CHECK-LABEL: @signs(
; CHECK-NEXT: [[AB:%.+]] = sub i7 %a, %b
; CHECK-NEXT: [[CD:%.+]] = add i7 %c, %d
; CHECK-NEXT: %r = sub i7 [[AB]], [[CD]]
define i7 @signs(i7 %a, i7 %b, i7 %c, i7 %d) {
  %1 = sub i7 %a, %b
  %2 = sub i7 %1, %c
  %r = sub i7 %2, %d
  ret i7 %r
}

; REMARK: mul chain of 4 terms: 3 -> 2 cycles
define i256 @wide(i256 %a, i256 %b, i256 %c, i256 %d) {
  %1 = mul i256 %a, %b
  %2 = mul i256 %1, %c
  %3 = mul i256 %2, %d
  ret i256 %3
}

; REMARK: and chain of 4 terms: 3 -> 2 cycles
; REMARK: or chain of 4 terms: 3 -> 2 cycles
; REMARK: xor chain of 4 terms: 3 -> 2 cycles
define void @bits(<4 x i1> %a, <4 x i1> %b, <4 x i1> %c, <4 x i1> %d, ptr %o) {
  %1 = and <4 x i1> %a, %b
  %2 = and <4 x i1> %1, %c
  %3 = and <4 x i1> %2, %d
  store volatile <4 x i1> %3, ptr %o
  %4 = or <4 x i1> %a, %b
  %5 = or <4 x i1> %4, %c
  %6 = or <4 x i1> %5, %d
  store volatile <4 x i1> %6, ptr %o
  %7 = xor <4 x i1> %a, %b
  %8 = xor <4 x i1> %7, %c
  %9 = xor <4 x i1> %8, %d
  store volatile <4 x i1> %9, ptr %o
  ret void
}

; An intrinsic and a select are the same operator.
; REMARK: umax chain of 4 terms: 3 -> 2 cycles
; CHECK-LABEL: @extrema(
; CHECK-NEXT: [[AB:%.+]] = call i32 @llvm.umax.i32(i32 %a, i32 %b)
; CHECK-NEXT: [[CD:%.+]] = call i32 @llvm.umax.i32(i32 %c, i32 %d)
; CHECK-NEXT: %r = call i32 @llvm.umax.i32(i32 [[AB]], i32 [[CD]])
; CHECK-NEXT: ret i32 %r
define i32 @extrema(i32 %a, i32 %b, i32 %c, i32 %d) {
  %1 = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  %more = icmp ugt i32 %1, %c
  %2 = select i1 %more, i32 %1, i32 %c
  %r = call i32 @llvm.umax.i32(i32 %2, i32 %d)
  ret i32 %r
}

; REMARK: fadd chain of 4 terms: 3 -> 2 cycles
; REMARK: fmul chain of 4 terms: 3 -> 2 cycles
define <2 x double> @floats(<2 x double> %a, <2 x double> %b, <2 x double> %c, <2 x double> %d, ptr %o) {
  %1 = fadd fast <2 x double> %a, %b
  %2 = fsub fast <2 x double> %1, %c
  %3 = fadd fast <2 x double> %2, %d
  store <2 x double> %3, ptr %o
  %4 = fmul reassoc <2 x double> %a, %b
  %5 = fmul reassoc <2 x double> %4, %c
  %6 = fmul reassoc <2 x double> %5, %d
  ret <2 x double> %6
}

; Constants fold, and join first.
; CHECK-LABEL: @constants(
; CHECK-NEXT: [[BC:%.+]] = add i32 %b, %c
; CHECK-NEXT: [[A:%.+]] = add i32 %a, 12
; CHECK-NEXT: %r = add i32 [[A]], [[BC]]
define i32 @constants(i32 %a, i32 %b, i32 %c) {
  %1 = add i32 %a, %b
  %2 = add i32 %1, 5
  %3 = add i32 %2, %c
  %r = add i32 %3, 7
  ret i32 %r
}

; A partial sum that something else reads is a term, and is not computed twice.
; CHECK-LABEL: @shared(
; CHECK-NEXT: %ab = add i32 %a, %b
; CHECK-NEXT: store i32 %ab, ptr %o
; CHECK-NEXT: [[CD:%.+]] = add i32 %c, %d
; CHECK-NEXT: %r = add i32 %ab, [[CD]]
define i32 @shared(i32 %a, i32 %b, i32 %c, i32 %d, ptr %o) {
  %ab = add i32 %a, %b
  store i32 %ab, ptr %o
  %1 = add i32 %ab, %c
  %r = add i32 %1, %d
  ret i32 %r
}

declare i32 @llvm.umax.i32(i32, i32)
