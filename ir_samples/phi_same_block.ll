; One loop that counts, sums, hashes, and steps through the Fibonacci numbers.
define i32 @digest(ptr %data, i64 %count) {
entry:
  br label %body

body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %body ]
  %hash = phi i32 [ 1, %entry ], [ %hash.next, %body ]
  %a = phi i32 [ 0, %entry ], [ %b, %body ]
  %b = phi i32 [ 1, %entry ], [ %ab, %body ]
  %at = getelementptr i32, ptr %data, i64 %i
  %x = load i32, ptr %at
  %sum.next = add i32 %sum, %x
  %mixed = xor i32 %hash, %x
  %hash.next = mul i32 %mixed, 16777619
  %ab = add i32 %a, %b
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %body

exit:
  %both = xor i32 %sum.next, %hash.next
  %all = xor i32 %both, %a
  ret i32 %all
}

; RUN: %opt -passes='print<phi-same-block>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --match-full-lines
; CHECK:      print<phi-same-block> for function 'digest':
; CHECK-NEXT:   phi %i in %body: takes %next
; CHECK-NEXT:     induction, 1 cycle an iteration
; CHECK-NEXT:   phi %sum in %body: takes %sum.next
; CHECK-NEXT:     add reduction, 1 cycle an iteration
; CHECK-NEXT:   phi %hash in %body: takes %hash.next
; CHECK-NEXT:     recurrence, 4 cycles an iteration
; CHECK-NEXT:   phi %a in %body: takes %b, another phi of the block
; CHECK-NEXT:     linear recurrence, 1 cycle an iteration
; CHECK-NEXT:   phi %b in %body: takes %ab
; CHECK-NEXT:     linear recurrence, 1 cycle an iteration
