; The narrowest and widest integers give the same results as before, at every length up to 300.
; RUN: %opt -passes=rebalance-adds -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli %opaque %s > %t.expected
; RUN: lli %opaque %t.ll | diff - %t.expected
target triple = "x86_64-unknown-linux-gnu"

; CHECK: blocked.body

@data = global [1200 x i64] zeroinitializer, align 32
@format = constant [6 x i8] c"%llx\0A\00"
declare i32 @printf(ptr, ...)

define i1 @bit(ptr %data, i64 %n, i1 %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi i1 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i1, ptr %data, i64 %i
  %byte = load i8, ptr %at
  %x = trunc i8 %byte to i1
  %next = xor i1 %state, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i1 %next
}

define i1 @bit_sum(ptr %data, i64 %n, i1 %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi i1 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i1, ptr %data, i64 %i
  %byte = load i8, ptr %at
  %x = trunc i8 %byte to i1
  %next = sub i1 %x, %state
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i1 %next
}

define i7 @odd(ptr %data, i64 %n, i7 %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi i7 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i7, ptr %data, i64 %i
  %byte = load i8, ptr %at
  %x = trunc i8 %byte to i7
  %scaled = mul i7 %state, 5
  %next = add i7 %scaled, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i7 %next
}

define i128 @wide(ptr %data, i64 %n, i128 %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi i128 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i128, ptr %data, i64 %i
  %x = load i128, ptr %at
  %scaled = mul i128 %state, 18446744073709551629
  %next = add i128 %scaled, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i128 %next
}

define i128 @wide_shift(ptr %data, i64 %n, i128 %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi i128 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i128, ptr %data, i64 %i
  %x = load i128, ptr %at
  %shifted = shl i128 %state, 70
  %scaled = sub i128 %shifted, %state
  %next = add i128 %scaled, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i128 %next
}

define i128 @wide_negative(ptr %data, i64 %n, i128 %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi i128 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i128, ptr %data, i64 %i
  %x = load i128, ptr %at
  %scaled = mul i128 %state, -3
  %next = add i128 %scaled, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i128 %next
}

define i256 @wider(ptr %data, i64 %n, i256 %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %state = phi i256 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i256, ptr %data, i64 %i
  %x = load i256, ptr %at
  %scaled = mul i256 %state, 31
  %next = add i256 %scaled, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i256 %next
}

define void @show(i256 %value) {
  %upper = lshr i256 %value, 64
  %both = xor i256 %value, %upper
  %word = trunc i256 %both to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %word)
  ret void
}

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %n, %loop ]
  %n = add i64 %i, 1
  %square = mul i64 %n, %n
  %noise = mul i64 %square, -7046029254386353131
  %at = getelementptr i64, ptr @data, i64 %i
  store volatile i64 %noise, ptr %at
  %bit = call i1 @bit(ptr @data, i64 %n, i1 1)
  %bit.shown = zext i1 %bit to i256
  call void @show(i256 %bit.shown)
  %bit_sum = call i1 @bit_sum(ptr @data, i64 %n, i1 1)
  %bit_sum.shown = zext i1 %bit_sum to i256
  call void @show(i256 %bit_sum.shown)
  %odd = call i7 @odd(ptr @data, i64 %n, i7 1)
  %odd.shown = zext i7 %odd to i256
  call void @show(i256 %odd.shown)
  %wide = call i128 @wide(ptr @data, i64 %n, i128 1)
  %wide.shown = zext i128 %wide to i256
  call void @show(i256 %wide.shown)
  %wide_shift = call i128 @wide_shift(ptr @data, i64 %n, i128 1)
  %wide_shift.shown = zext i128 %wide_shift to i256
  call void @show(i256 %wide_shift.shown)
  %wide_negative = call i128 @wide_negative(ptr @data, i64 %n, i128 1)
  %wide_negative.shown = zext i128 %wide_negative to i256
  call void @show(i256 %wide_negative.shown)
  %wider = call i256 @wider(ptr @data, i64 %n, i256 1)
  call void @show(i256 %wider)
  %more = icmp ne i64 %n, 300
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}
