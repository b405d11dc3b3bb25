; A cell is kept in a register only if nothing else reaches it, and all its accesses have one type.
; RUN: %opt -passes=rebalance-adds -S %s -o %t.ll
; RUN: lli %opaque %s > %t.expected
; RUN: lli %opaque %t.ll | diff - %t.expected
target triple = "x86_64-unknown-linux-gnu"

; The second loop's cell is what the first stored last.
define void @stored_before(ptr noalias %a, ptr noalias %x, i64 %n, i64 %m) #0 {
e:
  br label %o
o:
  %i = phi i64 [0, %e],[%i1, %lat]
  %im = mul i64 %i, %m
  %row = getelementptr float, ptr %a, i64 %im
  br label %l1
l1:
  %j = phi i64 [0, %o],[%j1, %l1]
  %s = phi float [0.0, %o],[%s2, %l1]
  %p = getelementptr float, ptr %row, i64 %j
  %s1 = fmul float %s, 0.5
  %s2 = fadd float %s1, 1.0
  %v = load float, ptr %p
  %w = fadd float %v, %s2
  store float %w, ptr %p
  %j1 = add nuw nsw i64 %j, 1
  %c = icmp eq i64 %j1, %m
  br i1 %c, label %mid, label %l1
mid:
  br label %l2
l2:
  %k = phi i64 [0, %mid],[%k1, %l2]
  %t = load float, ptr %p
  %t1 = fmul float %t, 0x3FEFF00000000000
  %q = getelementptr float, ptr %x, i64 %k
  %y = load float, ptr %q
  %t2 = fadd float %t1, %y
  store float %t2, ptr %p
  %k1 = add nuw nsw i64 %k, 1
  %d = icmp eq i64 %k1, %m
  br i1 %d, label %lat, label %l2
lat:
  %i1 = add nuw nsw i64 %i, 1
  %z = icmp eq i64 %i1, %n
  br i1 %z, label %r, label %o
r:
  ret void
}

; A narrow store comes first.
define void @two_widths(ptr noalias %a, ptr noalias %x, i64 %n, i64 %m) #0 {
e:
  br label %o
o:
  %i = phi i64 [0, %e],[%i1, %lat]
  %p = getelementptr i32, ptr %a, i64 %i
  %mi = add i64 %m, %i
  br label %l2
l2:
  %k = phi i64 [0, %o],[%k1, %l2]
  %t = load i32, ptr %p
  store i8 1, ptr %p
  %t1 = mul i32 %t, 1234567
  %t3 = lshr i32 %t1, 7
  %t2 = xor i32 %t1, %t3
  store i32 %t2, ptr %p
  %k1 = add nuw nsw i64 %k, 1
  %d = icmp eq i64 %k1, %mi
  br i1 %d, label %lat, label %l2
lat:
  %i1 = add nuw nsw i64 %i, 1
  %z = icmp eq i64 %i1, %n
  br i1 %z, label %r, label %o
r:
  ret void
}

@a = global [10000 x i32] zeroinitializer
@b = global [100 x i32] zeroinitializer
@format = constant [4 x i8] c"%x\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
entry:
  call void @stored_before(ptr @a, ptr @b, i64 100, i64 100)
  call void @two_widths(ptr @a, ptr @b, i64 100, i64 100)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr @a, i64 %i
  %word = load i32, ptr %at
  call i32 (ptr, ...) @printf(ptr @format, i32 %word)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 10000
  br i1 %more, label %loop, label %end
end:
  ret i32 0
}

attributes #0 = { "target-cpu"="x86-64" }
