; One loop for each way of blocking. %n is the trip count, %in and %out are arrays, and all else
; is unknown to the proofs.
target triple = "x86_64-unknown-linux-gnu"

define i8 @hash(i64 %n, ptr %in, i8 %start) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi i8 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %in, i64 %i
  %x = load i8, ptr %at
  %m = mul i8 %s, 31
  %next = add i8 %m, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %next
}

define i16 @hash_by_shift(i64 %n, ptr %in, i16 %start) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi i16 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i16, ptr %in, i64 %i
  %x = load i16, ptr %at
  %m = shl i16 %s, 5
  %d = sub i16 %m, %s
  %next = sub i16 %d, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i16 %next
}

define i8 @hash_of_any_base(i64 %n, ptr %in, i8 %start, i8 %base) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi i8 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %in, i64 %i
  %x = load i8, ptr %at
  %m = mul i8 %s, %base
  %next = add i8 %m, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %next
}

define i16 @checksum(i64 %n, ptr %in, i16 %start, i16 %other) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi i16 [ %start, %entry ], [ %first, %loop ]
  %t = phi i16 [ %other, %entry ], [ %next, %loop ]
  %at = getelementptr i16, ptr %in, i64 %i
  %x = load i16, ptr %at
  %first = add i16 %s, %x
  %next = add i16 %t, %first
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i16 %next
}

define i8 @second_order(i64 %n, ptr %in, i8 %start, i8 %other) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi i8 [ %start, %entry ], [ %next, %loop ]
  %t = phi i8 [ %other, %entry ], [ %s, %loop ]
  %at = getelementptr i8, ptr %in, i64 %i
  %x = load i8, ptr %at
  %m = mul i8 %s, 3
  %d = sub i8 %m, %t
  %next = add i8 %d, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %next
}

define i16 @product(i64 %n, ptr %in, i16 %start) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi i16 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i16, ptr %in, i64 %i
  %x = load i16, ptr %at
  %next = mul i16 %s, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i16 %next
}

define i16 @generator(i64 %n, ptr %in, i16 %start, ptr %out) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi i16 [ %start, %entry ], [ %next, %loop ]
  %m = mul i16 %s, 25173
  %next = add i16 %m, 13849
  %to = getelementptr i16, ptr %out, i64 %i
  store i16 %next, ptr %to
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i16 %next
}

define i16 @scan(i64 %n, ptr %in, i16 %start, ptr %out) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi i16 [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr i16, ptr %in, i64 %i
  %x = load i16, ptr %at
  %m = mul i16 %s, 5
  %next = add i16 %m, %x
  %to = getelementptr i16, ptr %out, i64 %i
  store i16 %next, ptr %to
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i16 %next
}

define float @float_difference(i64 %n, ptr %in, float %start) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi float [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr float, ptr %in, i64 %i
  %x = load float, ptr %at
  %next = fsub fast float %s, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret float %next
}

define float @float_filter(i64 %n, ptr %in, float %start, ptr %out) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi float [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr float, ptr %in, i64 %i
  %x = load float, ptr %at
  %m = fmul fast float %s, 0.5
  %next = fadd fast float %m, %x
  %to = getelementptr float, ptr %out, i64 %i
  store float %next, ptr %to
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret float %next
}

define i16 @descending(i64 %n, ptr %in, i16 %start) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi i16 [ %start, %entry ], [ %next, %loop ]
  %back = sub i64 0, %i
  %at = getelementptr i16, ptr %in, i64 %back
  %x = load i16, ptr %at
  %m = mul i16 %s, 33
  %next = add i16 %m, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i16 %next
}

define i16 @through_memory(i64 %n, ptr %in, i16 %start) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %at = getelementptr i16, ptr %in, i64 %i
  %x = load i16, ptr %at
  %after = getelementptr i16, ptr %at, i64 1
  %y = load i16, ptr %after
  %m = mul i16 %x, 7
  %next = add i16 %m, %y
  store i16 %next, ptr %after
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i16 %next
}

define i8 @until_zero(i64 %n, ptr %in, i8 %start) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %latch ]
  %s = phi i8 [ %start, %entry ], [ %next, %latch ]
  %at = getelementptr i8, ptr %in, i64 %i
  %x = load i8, ptr %at
  %ends = icmp eq i8 %x, 0
  br i1 %ends, label %exit, label %latch
latch:
  %m = mul i8 %s, 31
  %next = add i8 %m, %x
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i8 [ %s, %loop ], [ %next, %latch ]
  ret i8 %result
}

define i8 @state_in_a_cell(i64 %n, ptr %in, ptr %out) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %at = getelementptr i8, ptr %in, i64 %i
  %x = load i8, ptr %at
  %s = load i8, ptr %out
  %m = mul i8 %s, 31
  %next = add i8 %m, %x
  store i8 %next, ptr %out
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %next
}

define i8 @three_back(i64 %n, ptr %in) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %at = getelementptr i8, ptr %in, i64 %i
  %x = load i8, ptr %at
  %after = getelementptr i8, ptr %at, i64 3
  %y = load i8, ptr %after
  %next = add i8 %x, %y
  store i8 %next, ptr %after
  %j = add i64 %i, 1
  %more = icmp ne i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %next
}

attributes #0 = { nounwind }
