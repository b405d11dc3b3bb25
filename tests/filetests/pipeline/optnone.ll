; A named rewriter leaves optnone functions alone, and says so once.
; RUN: %opt -passes=verify -S %s >%t.before
; RUN: for pass in rebalance-adds mem2reg-rebalance add-to-sub; do
; RUN:   for passes in $pass "function($pass)" $pass,$pass; do
; RUN:     %opt -passes=$passes -S %s 2>%t.notice | diff %t.before -
; RUN:     FileCheck %s -DPASS=$pass <%t.notice
; RUN:     count 1 <%t.notice
; RUN:   done
; RUN: done
; CHECK: espalier: [[PASS]] skips 'first' and every other optnone function; at -O0, give clang -Xclang -disable-O0-optnone

; Where nobody asked for the rebalancer, it is silent.
; RUN: %opt -passes='default<O2>' -disable-output %s 2>&1 | count 0

define i32 @first(i32 %a, i32 %b, i32 %c, i32 %d) noinline optnone {
  %slot = alloca i32
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %sum = add i32 %abc, %d
  ret i32 %sum
}

define void @second() noinline optnone {
  ret void
}
