// A fast path is a function of its own, behind one comparison, and equal loops share it.
// SINCE: 15
// RUN: %clang -O2 -march=x86-64-v3 -S -emit-llvm -fno-discard-value-names %s -o - | FileCheck %s
// CHECK-LABEL: define {{.*}} @first(
// CHECK:       icmp
// CHECK-NOT:   <{{[0-9]+}} x i32>
// CHECK:       call {{.*}} @first.espalier(
// CHECK-NOT:   <{{[0-9]+}} x i32>
// CHECK-LABEL: define {{.*}} @second(
// CHECK:       call {{.*}} @first.espalier(
// CHECK-LABEL: define {{.*}} @other(
// CHECK:       call {{.*}} @other.espalier(
// CHECK-LABEL: define internal {{.*}} @first.espalier(
// CHECK:       <8 x i32>
// CHECK-NOT:   @second.espalier

// A function pass may add no function, so there the fast path's blocks move into the caller.
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | sed 's/, !llvm.loop ![0-9]*//' >%t.ll
// RUN: %opt -passes='function(rebalance-adds)' -S %t.ll | FileCheck %s --check-prefix=INSIDE --implicit-check-not=.espalier
// INSIDE-LABEL: define {{.*}} @first(
// INSIDE:       <8 x i32>

#define HASH(name, factor) unsigned name(const unsigned char *text, unsigned long n) { \
  unsigned h = 0; for (unsigned long i = 0; i < n; i++) h = h * factor + text[i]; return h; }
HASH(first, 31)
HASH(second, 31)
HASH(other, 37)
