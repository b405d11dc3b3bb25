; The whole report, as text and as JSON.
; RUN: %opt -passes='print<schedule><adders=1;multipliers=1>' -disable-output %s 2>&1 \
; RUN:   | FileCheck --match-full-lines %s
; RUN: %opt -passes='print<schedule><json;adders=1;multipliers=1>' -disable-output %s 2>&1 \
; RUN:   | jq -c '.function, .cycles, .lower_bound, .proved_shortest, .operations[1], .critical_path, .units, .clock_edges[0]' \
; RUN:   | FileCheck --check-prefix=JSON %s

; CHECK:      print<schedule> for function 'products':
; CHECK-NEXT:   block %entry: 5 cycles, lower bound 5, proved shortest
; CHECK-NEXT:     result  operation  asap  alap  slack  cycle  unit
; CHECK-NEXT:     %s      add        1     2     1      1      adder 1
; CHECK-NEXT:     %p      mul        2     3     1      3-4    multiplier 1
; CHECK-NEXT:     %q      mul        1     3     2      1-2    multiplier 1
; CHECK-NEXT:     %r      add        4     5     1      5      adder 1
; CHECK-NEXT:     critical path of length 4: %s -> %p -> %r
; CHECK-NEXT:     adder 1: busy 2 of 5 (40%)
; CHECK-NEXT:     multiplier 1: busy 4 of 5 (80%)
; CHECK-NEXT:     after cycle 1: 1 register, 32 bits
; CHECK-NEXT:     after cycle 2: 2 registers, 40 bits
; CHECK-NEXT:     after cycle 3: 1 register, 8 bits
; CHECK-NEXT:     after cycle 4: 2 registers, 40 bits

; JSON:      "products"
; JSON-NEXT: 5
; JSON-NEXT: 5
; JSON-NEXT: true
; JSON-NEXT: {"name":"%p","opcode":"mul","kind":"multiply","after":[0],"asap":2,"alap":3,"slack":1,"cycle":3,"last_cycle":4,"offset":0{{(.0)?}},"unit":"multiplier 1","location":null}
; JSON-NEXT: [0,1,4]
; JSON-NEXT: [{"unit":"adder 1","busy_cycles":2},{"unit":"multiplier 1","busy_cycles":4}]
; JSON-NEXT: {"after_cycle":1,"registers":1,"bits":32}
define i32 @products(i32 %a, i32 %b, i8 %c) {
entry:
  %s = add i32 %a, %b
  %p = mul i32 %s, %b
  %q = mul i8 %c, %c
  %wide = sext i8 %q to i32
  %r = add i32 %p, %wide
  ret i32 %r
}

; Inspectors see optnone functions too, and blocks that never run are left out.
; CHECK:      print<schedule> for function 'wires':
; CHECK-NEXT:   block %0: 0 cycles, lower bound 0, proved shortest
; CHECK-NEXT: print<schedule> for function 'fused':
define { float, i8 } @wires(i32 %a) noinline optnone {
  %f = sitofp i32 %a to float
  %pair = insertvalue { float, i8 } undef, float %f, 0
  ret { float, i8 } %pair
dead:
  %self = add i32 %self, 1
  br label %dead
}

; The addend is needed only after the multiplication.
; CHECK-NEXT:   block %0: 3 cycles, lower bound 3, proved shortest
; CHECK:        %r(*) fmul 1 1 0 1-2 multiplier 1
; CHECK-NEXT:   %r    fadd 3 3 0 3   adder 1
define float @fused(float %a, float %b) {
  %c = fadd float %a, %b
  %r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}

declare float @llvm.fmuladd.f32(float, float, float)
