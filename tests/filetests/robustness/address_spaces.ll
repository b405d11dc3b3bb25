; A pointer outside the flat address space stays in its own, and is never compared as a number.
; RUN: %opt -passes='function(rebalance-adds)' -S %s | FileCheck %s --implicit-check-not=ptrtoint \
; RUN:   --implicit-check-not=addrspacecast --implicit-check-not='load <'
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @non_integral(
; CHECK: blocked.body
define i64 @non_integral(ptr addrspace(1) %data, i64 %n, i64 %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi i64 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr addrspace(1) %data, i64 %i
  %x = load i64, ptr addrspace(1) %at
  %scaled = mul i64 %state, 1000003
  %next = add i64 %scaled, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %next
}

; CHECK-LABEL: @narrow(
; CHECK: blocked.body
define i64 @narrow(ptr addrspace(270) %data, i32 %n, i64 %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %state = phi i64 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr addrspace(270) %data, i32 %i
  %x = load i64, ptr addrspace(270) %at
  %scaled = mul i64 %state, 1000003
  %next = add i64 %scaled, %x
  %j = add i32 %i, 1
  %more = icmp ne i32 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %next
}

; CHECK-LABEL: @may_overlap(
define i64 @may_overlap(ptr addrspace(1) %data, i64 %n, i64 %start, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi i64 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr addrspace(1) %data, i64 %i
  %x = load i64, ptr addrspace(1) %at
  %scaled = mul i64 %state, 1000003
  %next = add i64 %scaled, %x
  %to = getelementptr i64, ptr %out, i64 %i
  store i64 %next, ptr %to
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %next
}
