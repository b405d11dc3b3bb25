; RUN: %opt -passes='print<gep-loads>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines

@0 = global [4 x [4 x i16]] zeroinitializer

; CHECK-LABEL: print<gep-loads> for function 'users':
; CHECK-NEXT:  gep %1: base %p, type i64, indices [-2], offset -16
; CHECK-NEXT:    load %2: i8
; CHECK-NEXT:    load %through.cast: i64
; CHECK-NEXT:    load %masked: <2 x i32>
; CHECK-NEXT:  gep %stored: base %p, type i8, indices [%n]
; CHECK-NEXT:    no loads
; CHECK-NEXT:  gep %lanes: base %p, type i32, indices [%indices]
; CHECK-NEXT:    load %gathered: <2 x i32>
; CHECK-NEXT:  gep %scalable: base %p, type <vscale x 2 x i32>, indices [1]
; CHECK-NEXT:    no loads
define void @users(ptr %p, i64 %n, <2 x i64> %indices, <2 x i1> %mask) {
  %1 = getelementptr i64, ptr %p, i64 -2
  %2 = load volatile i8, ptr %1
  %cast = addrspacecast ptr %1 to ptr addrspace(1)
  %through.cast = load i64, ptr addrspace(1) %cast
  %masked = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %1, i32 4, <2 x i1> %mask, <2 x i32> undef)
  %stored = getelementptr i8, ptr %p, i64 %n
  store ptr %stored, ptr %p
  %plain = load i8, ptr %p
  %lanes = getelementptr i32, ptr %p, <2 x i64> %indices
  %gathered = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %lanes, i32 4, <2 x i1> %mask, <2 x i32> undef)
  %scalable = getelementptr <vscale x 2 x i32>, ptr %p, i64 1
  ret void
}

; CHECK-NEXT: print<gep-loads> for function 'constants':
; CHECK-NEXT: constant gep: base @0, type [4 x [4 x i16]], indices [0, 1, 2], offset 12
; CHECK-NEXT:   load %a: i16
; CHECK-NEXT:   load %b: i16
; CHECK-NEXT:   base of %further
; CHECK-NEXT: gep %further: base getelementptr {{.*}}@0{{.*}}, type i16, indices [%n]
; CHECK-NEXT:   no loads
define void @constants(i64 %n) {
  %a = load i16, ptr getelementptr ([4 x [4 x i16]], ptr @0, i64 0, i64 1, i64 2)
  %b = load i16, ptr getelementptr ([4 x [4 x i16]], ptr @0, i64 0, i64 1, i64 2)
  %further = getelementptr i16, ptr getelementptr ([4 x [4 x i16]], ptr @0, i64 0, i64 1, i64 2), i64 %n
  ret void
}

; CHECK-NEXT: print<gep-loads> for function 'strides':
; CHECK-NEXT: gep %down: base %p, type i64, indices [%i]
; CHECK-NEXT:   stride -8 bytes in loop %outer
; CHECK:      gep %still: base %p, type i64, indices [%i]
; CHECK-NEXT:   stride 0 bytes in loop %inner
; CHECK:      gep %column: base %p, type i16, indices [%j]
; CHECK-NEXT:   stride 2 * sext(%width) bytes in loop %inner
; CHECK:      gep %indirect: base %p, type i8, indices [%index]
; CHECK-NEXT:   no known stride in loop %inner
define void @strides(ptr %p, i32 %width, i1 %again) {
entry:
  %step = sext i32 %width to i64
  br label %outer
outer:
  %i = phi i64 [ 99, %entry ], [ %i.next, %latch ]
  %down = getelementptr i64, ptr %p, i64 %i
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %still = getelementptr i64, ptr %p, i64 %i
  %column = getelementptr i16, ptr %p, i64 %j
  %index = load i64, ptr %column
  %indirect = getelementptr i8, ptr %p, i64 %index
  %j.next = add i64 %j, %step
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add i64 %i, -1
  br label %outer
}

; CHECK-LABEL: print<gep-loads> for function 'unreachable':
; CHECK-NEXT:  gep %own: base %own, type i8, indices [1], offset 1
; CHECK-NEXT:    load %y: i8
; CHECK-NEXT:    base of %own
; CHECK-NOT:   {{.+}}
define void @unreachable() {
  ret void
dead:
  %a = bitcast ptr %b to ptr
  %b = bitcast ptr %a to ptr
  %x = load i8, ptr %a
  %own = getelementptr i8, ptr %own, i64 1
  %y = load i8, ptr %own
  br label %dead
}

declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr, i32, <2 x i1>, <2 x i32>)
declare <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr>, i32, <2 x i1>, <2 x i32>)
