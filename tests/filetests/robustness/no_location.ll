; A loop with no source location calls its fast path after a warm-up, from a function that has one.
; SINCE: 15
; RUN: %opt -passes=rebalance-adds,verify -S %s | FileCheck %s
; CHECK: call {{.*}} @hash.espalier{{.*}}, !dbg
target triple = "x86_64-unknown-linux-gnu"

define i32 @hash(ptr %text) !dbg !3 {
entry:
  br label %loop
loop:
  %at = phi ptr [ %text, %entry ], [ %after, %latch ]
  %h = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = load i32, ptr %at
  %ends = icmp eq i32 %x, 0
  br i1 %ends, label %exit, label %latch
latch:
  %m = mul i32 %h, 1000003
  %next = add i32 %m, %x
  %after = getelementptr i32, ptr %at, i64 1
  br label %loop
exit:
  ret i32 %h
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "hash.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "hash", file: !1, type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
