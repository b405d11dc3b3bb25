; Scalar evolution knows that the load reads the last iteration's store, but its address passes
; through a division, which cannot be computed ahead of the loop.
; RUN: %opt -passes=rebalance-adds -S %s | lli %opaque | FileCheck %s
; CHECK: {{^}}149090520{{$}}
target triple = "x86_64-unknown-linux-gnu"

@data = global [101 x i32] zeroinitializer
@format = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define void @fill(ptr %data, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %third = udiv i64 %n, 3
  %ahead = add i64 %i, %third
  %back = sub i64 %ahead, %third
  %from = getelementptr i32, ptr %data, i64 %back
  %last = load i32, ptr %from
  %scaled = mul i32 %last, 1000003
  %next = add i32 %scaled, 7
  %to = getelementptr i32, ptr %data, i64 %j
  store i32 %next, ptr %to
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @main() {
  call void @fill(ptr @data, i64 100)
  %last = load i32, ptr getelementptr (i32, ptr @data, i64 100)
  call i32 (ptr, ...) @printf(ptr @format, i32 %last)
  ret i32 0
}
