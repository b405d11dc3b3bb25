; A call that must not be copied keeps its loop as it is, and so does a GPU.
; RUN: %opt -passes=rebalance-adds -pass-remarks-missed=rebalance-adds -S %s 2> %t | FileCheck %s
; RUN: grep -c 'must not be copied' %t | grep -x 3
; RUN: sed s/x86_64-unknown-linux-gnu/amdgcn-amd-amdhsa/ %s | %opt -passes=rebalance-adds -S \
; RUN:   | FileCheck %s --check-prefix=GPU
target triple = "x86_64-unknown-linux-gnu"

; GPU-NOT: blocked

declare void @barrier() convergent nounwind willreturn
declare void @once() noduplicate nounwind willreturn
declare void @plain()

; CHECK-LABEL: @convergent(
; CHECK-NOT: blocked
define i64 @convergent(ptr %data, i64 %n, i64 %start) convergent {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi i64 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %data, i64 %i
  %x = load i64, ptr %at
  %scaled = mul i64 %state, 1000003
  %next = add i64 %scaled, %x
  call void @barrier()
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %next
}

; CHECK-LABEL: @no_duplicate(
; CHECK-NOT: blocked
define i64 @no_duplicate(ptr %data, i64 %n, i64 %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi i64 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %data, i64 %i
  %x = load i64, ptr %at
  %scaled = mul i64 %state, 1000003
  %next = add i64 %scaled, %x
  call void @once()
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %next
}

; CHECK-LABEL: @bundle(
; CHECK-NOT: blocked
define i64 @bundle(ptr %data, i64 %n, i64 %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi i64 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %data, i64 %i
  %x = load i64, ptr %at
  %scaled = mul i64 %state, 1000003
  %next = add i64 %scaled, %x
  call void @plain() [ "deopt"(i64 %state) ]
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %next
}

; CHECK-LABEL: @no_call(
; CHECK: blocked.body
define i64 @no_call(ptr %data, i64 %n, i64 %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi i64 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %data, i64 %i
  %x = load i64, ptr %at
  %scaled = mul i64 %state, 1000003
  %next = add i64 %scaled, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %next
}
