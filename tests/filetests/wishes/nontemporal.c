// Stores that bypass the cache still do so.
// RUN: %clang --target=x86_64-linux-gnu -O2 -mavx2 -Rpass=rebalance-adds -S -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s
// RUN: grep 'store ' %t.ll | not grep -v nontemporal
// CHECK: blocked loop by {{[0-9]+}} iterations:
void fill(unsigned *y, long n, unsigned s) {
  for (long i = 0; i < n; i++)
    __builtin_nontemporal_store(s = s * 1664525 + 1013904223, y + i);
}
