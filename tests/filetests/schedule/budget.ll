; Both adds that follow %a look equally urgent, but only %c frees a multiplication at once.
; RUN: schedule() { %opt -passes="print<schedule><adders=1;multipliers=1;$1>" -disable-output %s 2>&1; }
; RUN: schedule budget=0 | grep '7 cycles, lower bound 6, best found within the budget, gap 1'
; RUN: schedule '' | grep '6 cycles, lower bound 6, proved shortest'
define void @tie(i32 %x) {
  %a = add i32 %x, %x
  %b = add i32 %a, %a
  %c = add i32 %a, %x
  %p = mul i32 %c, %b
  %q = mul i32 %c, %x
  ret void
}
