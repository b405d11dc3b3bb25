; With a profile, a cold loop is left alone, and the counts of a hot one move to its blocks.
; RUN: %opt -passes='rebalance-adds,print<block-freq>' -pass-remarks-missed=rebalance-adds -disable-output %s 2>%t
; RUN: FileCheck %s < %t
; RUN: FileCheck %s --check-prefix=COLD < %t

; COLD: loop not blocked: it is cold
; 100 calls of 64,000 iterations each make about 100,000 blocks of 64.
; CHECK-LABEL: block-frequency-info: hot
; CHECK-DAG:   - blocked.body: {{.*}} count = {{9[0-9]{4}$}}
; CHECK-DAG:   - loop: {{.*}} count = {{[0-9]{1,3}$}}
; CHECK-DAG:   - loop.rest: {{.*}} count = {{[0-9]{1,4}$}}
target triple = "x86_64-unknown-linux-gnu"

define i32 @hot(ptr %p, i64 %n) "target-cpu"="x86-64-v3" !prof !0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %h = phi i32 [ 0, %entry ], [ %h1, %loop ]
  %at = getelementptr i8, ptr %p, i64 %i
  %c = load i8, ptr %at
  %x = zext i8 %c to i32
  %m = mul i32 %h, 31
  %h1 = add i32 %m, %x
  %i1 = add i64 %i, 1
  %done = icmp eq i64 %i1, %n
  br i1 %done, label %exit, label %loop, !prof !1
exit:
  ret i32 %h1
}

define i32 @cold(ptr %p, i64 %n) "target-cpu"="x86-64-v3" !prof !2 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %h = phi i32 [ 0, %entry ], [ %h1, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %m = mul i32 %h, 31
  %h1 = add i32 %m, %x
  %i1 = add i64 %i, 1
  %done = icmp eq i64 %i1, %n
  br i1 %done, label %exit, label %loop, !prof !3
exit:
  ret i32 %h1
}

!0 = !{!"function_entry_count", i64 100}
!1 = !{!"branch_weights", i32 100, i32 6399900}
!2 = !{!"function_entry_count", i64 1}
!3 = !{!"branch_weights", i32 1, i32 500}

!llvm.module.flags = !{!4}
!4 = !{i32 1, !"ProfileSummary", !{
  !{!"ProfileFormat", !"InstrProf"}, !{!"TotalCount", i64 6400600}, !{!"MaxCount", i64 6400000},
  !{!"MaxInternalCount", i64 6400000}, !{!"MaxFunctionCount", i64 100}, !{!"NumCounts", i64 4},
  !{!"NumFunctions", i64 2},
  !{!"DetailedSummary", !{!{i32 10000, i64 6400000, i32 1}, !{i32 999000, i64 6400000, i32 1}, !{i32 999999, i64 1000, i32 2}}}}}
