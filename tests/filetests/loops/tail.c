// What large blocks leave over goes to smaller ones.
// RUN: %clang --target=x86_64-linux-gnu -O2 -march=znver3 -Rpass=rebalance-adds -S -emit-llvm %s -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=blocked
// RUN: not grep espalier.tail %t.ll

unsigned hash(const unsigned char *text, long n) {
  unsigned h = 0;
  // CHECK: blocked loop by {{32|64}} iterations
  // CHECK: blocked tail by {{4|8|16}} iterations
  for (long i = 0; i < n; i++)
    h = h * 31 + text[i];
  return h;
}
