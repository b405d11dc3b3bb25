// Kernel code that may not touch vector registers is blocked in scalars.
// RUN: %clang --target=x86_64-linux-gnu -O2 -mavx2 -mno-implicit-float -Rpass=rebalance-adds -S %s -o %t.s 2>&1 | FileCheck %s
// RUN: not grep '[xy]mm' %t.s

unsigned hash(const unsigned char *text, long n) {
  unsigned h = 0;
  // CHECK: blocked loop by {{[0-9]+}} iterations:
  for (long i = 0; i < n; i++)
    h = h * 1000003 + text[i];
  return h;
}
