; Sites are numbered through the module, wherever the pass sits. cgscc meets @callee first.
; RUN: for place in 'PASS' 'function(PASS)' 'mem2reg,PASS' 'cgscc(function(PASS))'; do
; RUN:   %opt -passes="${place/PASS/print<adds>}" -disable-output %s 2>&1 | FileCheck %s --check-prefix=LIST
; RUN:   %opt -passes="${place/PASS/add-to-sub<mutate;site=3>}" -S %s | FileCheck %s
; RUN:   for site in 0 5; do
; RUN:     not %opt -passes="${place/PASS/add-to-sub<site=$site>}" -S %s 2>&1 \
; RUN:       | FileCheck %s --check-prefix=RANGE -DSITE=$site
; RUN:   done
; RUN:   not %opt -passes="${place/PASS/add-to-sub<drop;site=2>}" -S %s 2>&1 | FileCheck %s --check-prefix=OPTNONE
; RUN: done
; LIST-DAG: site 1: %one =
; LIST-DAG: site 2: %two =
; LIST-DAG: site 3: %three =
; LIST-DAG: site 4: %four =
; CHECK: %one = add
; CHECK: %two = add
; CHECK: %three = sub i32 %x, 3
; CHECK: %four = add
; RANGE: espalier: add-to-sub: site [[SITE]] is out of range: the module's adds are numbered 1 to 4
; OPTNONE: espalier: add-to-sub: site 2 is in 'untouchable', which is optnone

; RUN: not %opt -passes='add-to-sub<site=1>' -S </dev/null 2>&1 | FileCheck %s --check-prefix=EMPTY
; EMPTY: site 1 is out of range: the module has no integer add

; RUN: not %opt -passes='add-to-sub<mutate;drop>' -S %s 2>&1 | FileCheck %s --check-prefix=BOTH
; BOTH: espalier: add-to-sub: choose one of 'mutate' and 'drop'

define i32 @caller(i32 %x) {
  %one = add i32 %x, 1
  %result = call i32 @callee(i32 %one)
  ret i32 %result
}

declare void @between()

define i32 @untouchable(i32 %x) noinline optnone {
  %two = add i32 %x, 2
  ret i32 %two
}

define i32 @callee(i32 %x) {
  %three = add i32 %x, 3
  %four = add i32 %three, 4
  ret i32 %four
}

declare void @after()
