; One nest for each way that lanes lie. %m and %n are the outer and inner trip counts, %in, %taps and
; %out are arrays, %pitch is the distance between rows, and all else is unknown to the proofs.
target triple = "x86_64-unknown-linux-gnu"

define void @adjacent(i64 %m, i64 %n, ptr %in, ptr %taps, ptr %out, float %start) #0 {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %tail ]
  %window = getelementptr float, ptr %in, i64 %i
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %s = phi float [ %start, %outer ], [ %next, %inner ]
  %x.at = getelementptr float, ptr %window, i64 %j
  %x = load float, ptr %x.at
  %tap.at = getelementptr float, ptr %taps, i64 %j
  %tap = load float, ptr %tap.at
  %product = fmul float %x, %tap
  %next = fadd float %s, %product
  %j.next = add i64 %j, 1
  %j.more = icmp ne i64 %j.next, %n
  br i1 %j.more, label %inner, label %tail
tail:
  %to = getelementptr float, ptr %out, i64 %i
  store float %next, ptr %to
  %i.next = add i64 %i, 1
  %i.more = icmp ne i64 %i.next, %m
  br i1 %i.more, label %outer, label %exit
exit:
  ret void
}

define void @rows(i64 %m, i64 %n, ptr %in, ptr %out, i64 %pitch, i32 %start) #0 {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %tail ]
  %first = mul i64 %i, %pitch
  %row = getelementptr i32, ptr %in, i64 %first
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %s = phi i32 [ %start, %outer ], [ %next, %inner ]
  %x.at = getelementptr i32, ptr %row, i64 %j
  %x = load i32, ptr %x.at
  %mixed = xor i32 %s, %x
  %next = mul i32 %mixed, 16777619
  %j.next = add i64 %j, 1
  %j.more = icmp ne i64 %j.next, %n
  br i1 %j.more, label %inner, label %tail
tail:
  %to = getelementptr i32, ptr %out, i64 %i
  store i32 %next, ptr %to
  %i.next = add i64 %i, 1
  %i.more = icmp ne i64 %i.next, %m
  br i1 %i.more, label %outer, label %exit
exit:
  ret void
}

attributes #0 = { nounwind }
