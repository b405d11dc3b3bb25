; RUN: %opt -passes=add-to-sub -S %s | FileCheck %s --implicit-check-not=' add '
; RUN: %opt -passes='add-to-sub<mutate>' -S %s | FileCheck %s --check-prefix=MUTATE --implicit-check-not=' add '
; RUN: %opt -passes='add-to-sub<drop>' -S %s | FileCheck %s --check-prefix=DROP --implicit-check-not=' add '

; CHECK-LABEL: @flags(
; CHECK-NEXT:  %1 = sub i8 0, %b
; CHECK-NEXT:  %sum = sub i8 %a, %1
; MUTATE-LABEL: @flags(
; MUTATE-NEXT:  %sum = sub i8 %a, %b
; DROP-LABEL: @flags(
; DROP-NEXT:  ret i8 %a
define i8 @flags(i8 %a, i8 %b) {
  %sum = add nuw nsw i8 %a, %b
  ret i8 %sum
}

; CHECK-LABEL: @constants(
; CHECK-NEXT:  %least = sub i8 %a, -128
; CHECK-NEXT:  %sum = sub i8 %least, -5
define i8 @constants(i8 %a) {
  %least = add nsw i8 %a, -128
  %five = add i8 2, 3
  %sum = add i8 %least, %five
  ret i8 %sum
}

; CHECK-LABEL: @types(
; CHECK: %bit = sub i1 %a, %1
; CHECK: %wide = sub i256 %b, %2
; CHECK: %3 = sub <vscale x 2 x i32> zeroinitializer, %c
; CHECK: %float = fadd fast float %d, %d
define void @types(i1 %a, i256 %b, <vscale x 2 x i32> %c, float %d) {
  %bit = add i1 %a, %a
  %wide = add i256 %b, %b
  %lanes = add <vscale x 2 x i32> %c, %c
  %float = fadd fast float %d, %d
  ret void
}

; Only the add goes, even if nothing else uses its operand.
; DROP-LABEL: @operands_stay(
; DROP-NEXT:  %1 = mul i32 %a, 3
; DROP-NEXT:  %unused = mul i32 %a, 5
; DROP-NEXT:  ret i32 %1
define i32 @operands_stay(i32 %a) {
  %1 = mul i32 %a, 3
  %unused = mul i32 %a, 5
  %sum = add i32 %1, %unused
  ret i32 %sum
}

; CHECK-LABEL: @unreachable(
; CHECK:       %own = sub i32 %own, -1
; DROP-LABEL: @unreachable(
; DROP:       dead:
; DROP-NEXT:  ret i32 poison
define i32 @unreachable() {
  ret i32 0
dead:
  %own = add i32 %own, 1
  %a = add i32 %b, %own
  %b = add i32 %a, %b
  ret i32 %b
}
