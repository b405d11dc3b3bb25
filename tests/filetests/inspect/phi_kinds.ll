; RUN: %opt -passes='print<phi-same-block>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines

; CHECK-LABEL: print<phi-same-block> for function 'kinds':
define void @kinds(ptr %p, i32 %n, float %f, i1 %again) {
entry:
  br label %body
body:
; CHECK-NEXT: phi %at in %body: takes %at.next
; CHECK-NEXT:   induction, 0 cycles an iteration
  %at = phi ptr [ %p, %entry ], [ %at.next, %body ]
; CHECK-NEXT: phi %down in %body: takes %down.next
; CHECK-NEXT:   induction, 1 cycle an iteration
  %down = phi i32 [ 0, %entry ], [ %down.next, %body ]
; CHECK-NEXT: phi %flip in %body: takes %flip.next
; CHECK-NEXT:   recurrence, 1 cycle an iteration
  %flip = phi i32 [ 0, %entry ], [ %flip.next, %body ]
; CHECK-NEXT: phi %rest in %body: takes %rest.next
; CHECK-NEXT:   add reduction, 2 cycles an iteration
  %rest = phi i32 [ 0, %entry ], [ %rest.next, %body ]
; CHECK-NEXT: phi %least in %body: takes %least.next
; CHECK-NEXT:   smin reduction, 1 cycle an iteration
  %least = phi i32 [ 0, %entry ], [ %least.next, %body ]
; CHECK-NEXT: phi %product in %body: takes %product.next
; CHECK-NEXT:   mul reduction, 4 cycles an iteration
  %product = phi float [ 1.0, %entry ], [ %product.next, %body ]
; CHECK-NEXT: phi %prefix in %body: takes %prefix.next
; CHECK-NEXT:   recurrence, 1 cycle an iteration
  %prefix = phi i32 [ 0, %entry ], [ %prefix.next, %body ]
; CHECK-NEXT: phi %double in %body: takes %double.next
; CHECK-NEXT:   recurrence, 1 cycle an iteration
  %double = phi i32 [ 1, %entry ], [ %double.next, %body ]
; CHECK-NEXT: phi %last in %body: takes %x
; CHECK-NEXT:   delay, 0 cycles an iteration
  %last = phi i32 [ 0, %entry ], [ %x, %body ]
; CHECK-NEXT: phi %older in %body: takes %last, another phi of the block
; CHECK-NEXT:   delay, 0 cycles an iteration
  %older = phi i32 [ 0, %entry ], [ %last, %body ]
; CHECK-NEXT: phi %first in %body: takes false
; CHECK-NEXT:   delay, 0 cycles an iteration
  %first = phi i1 [ true, %entry ], [ false, %body ]
; CHECK-NEXT: phi %same in %body: takes %same
; CHECK-NEXT:   invariant, 0 cycles an iteration
  %same = phi i32 [ %n, %entry ], [ %same, %body ]
; CHECK-NEXT: phi %left in %body: takes %right, another phi of the block
; CHECK-NEXT:   recurrence, 0 cycles an iteration
  %left = phi i32 [ 0, %entry ], [ %right, %body ]
; CHECK-NEXT: phi %right in %body: takes %left, another phi of the block
; CHECK-NEXT:   recurrence, 0 cycles an iteration
  %right = phi i32 [ 1, %entry ], [ %left, %body ]
  %x = load i32, ptr %at
  %at.next = getelementptr i32, ptr %at, i64 1
  %step = mul i32 %n, 3
  %down.next = sub i32 %down, %step
  %flip.next = sub i32 %n, %flip
  %rest.part = sub i32 %rest, %x
  %rest.next = add i32 %n, %rest.part
  %is.less = icmp slt i32 %x, %least
  %least.next = select i1 %is.less, i32 %x, i32 %least
  %product.next = fmul float %product, %f
  %prefix.next = add i32 %prefix, %x
  store i32 %prefix.next, ptr %at
  %double.next = add i32 %double, %double
  br i1 %again, label %body, label %exit
exit:
  ret void
}

; The phis that trade places above keep the rebalancer from that loop. Its algebra reads this one.
; CHECK-NEXT: print<phi-same-block> for function 'linear':
define void @linear(ptr %p, i64 %count) {
entry:
  br label %body
body:
; CHECK-NEXT: phi %i in %body: takes %next
; CHECK-NEXT:   induction, 1 cycle an iteration
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
; CHECK-NEXT: phi %hash in %body: takes %hash.next
; CHECK-NEXT:   linear recurrence, 3 cycles an iteration
  %hash = phi i32 [ 0, %entry ], [ %hash.next, %body ]
; CHECK-NEXT: phi %byte in %body: takes %byte.next
; CHECK-NEXT:   reduction, 2 cycles an iteration
  %byte = phi i32 [ 0, %entry ], [ %byte.next, %body ]
; CHECK-NEXT: phi %square in %body: takes %square.next
; CHECK-NEXT:   recurrence, 3 cycles an iteration
  %square = phi i32 [ 3, %entry ], [ %square.next, %body ]
; CHECK-NEXT: phi %odd in %body: takes %odd.next
; CHECK-NEXT:   induction, 2 cycles an iteration
  %odd = phi i32 [ 1, %entry ], [ %odd.next, %body ]
  %at = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %shifted = shl i32 %hash, 5
  %scaled = sub i32 %shifted, %hash
  %hash.next = add i32 %scaled, %x
  %wide = add i32 %byte, %x
  %byte.next = and i32 %wide, 255
  %square.next = mul i32 %square, %square
  %flipped = xor i32 %odd, -1
  %odd.next = sub i32 1, %flipped
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %body
exit:
  ret void
}

; A loop of two blocks has no edge from a block to itself, and nor does a merge.
; CHECK-NEXT: print<phi-same-block> for function 'two_blocks':
define i32 @two_blocks(i1 %again) {
entry:
  br i1 %again, label %head, label %exit
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %latch
latch:
  %next = add i32 %i, 1
  br i1 %again, label %head, label %exit
exit:
  %result = phi i32 [ 0, %entry ], [ %next, %latch ]
  ret i32 %result
}

; CHECK-NEXT: print<phi-same-block> for function 'two_edges':
; CHECK-NEXT: phi %2 in %1: takes %3
; CHECK-NEXT:   induction, 1 cycle an iteration
; CHECK-NEXT: phi %never in %dead: takes %never
; CHECK-NEXT:   unreachable
; CHECK-NOT:  {{.+}}
define void @two_edges() {
  br label %1
1:
  %2 = phi i32 [ 0, %0 ], [ %3, %1 ], [ %3, %1 ]
  %3 = add i32 %2, 1
  switch i32 %3, label %1 [ i32 1, label %1
                            i32 9, label %exit ]
exit:
  ret void
dead:
  %never = phi i32 [ %never, %dead ]
  br label %dead
}
