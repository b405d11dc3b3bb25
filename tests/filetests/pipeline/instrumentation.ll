; The bridge gives the pass its own name in LLVM's instrumentation.
; SINCE: 19
; RUN: %opt -passes=rebalance-adds -print-after=rebalance-adds -disable-output %s 2>&1 | FileCheck %s --check-prefix=PRINT
; RUN: %opt -passes=rebalance-adds -time-passes -disable-output %s 2>&1 | FileCheck %s --check-prefix=TIME
; RUN: %opt -passes=rebalance-adds -opt-bisect-limit=0 -S %s 2>&1 | FileCheck %s --check-prefix=BISECT
; RUN: %opt -passes='default<O2>' -opt-bisect-limit=0 -S %s 2>&1 | FileCheck %s --check-prefix=BISECT
; PRINT: IR Dump After rebalance-adds
; TIME: rebalance-adds
; BISECT: NOT running pass ({{[0-9]+}}) rebalance-adds on sum
; BISECT: %r = add i32 %abc, %d
define i32 @sum(i32 %a, i32 %b, i32 %c, i32 %d) {
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %r = add i32 %abc, %d
  ret i32 %r
}
