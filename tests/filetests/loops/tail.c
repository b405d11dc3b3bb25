// What large blocks leave over goes to smaller ones.
// RUN: %clang --target=x86_64-linux-gnu -O2 -march=znver3 -Rpass=rebalance-adds -S -emit-llvm %s -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=blocked

unsigned hash(const unsigned char *text, long n) {
  unsigned h = 0;
  // CHECK: blocked loop by {{32|64}} iterations
  // CHECK: blocked tail by {{4|8|16}} iterations
  for (long i = 0; i < n; i++)
    h = h * 31 + text[i];
  return h;
}

// A fixed count may leave nothing over, or too little for any block.
// RUN: %clang --target=x86_64-linux-gnu -O2 -march=x86-64-v3 -Rpass-missed=rebalance-adds -S %s -o %t.s 2>&1 \
// RUN:   | not grep "failed its check"
#define LEAP(n) signed char leap##n(signed char s, unsigned k) { for (long i = 0; i < n; i++) s = 7u * s + k; return s; }
#ifndef __znver3__
LEAP(256) LEAP(257) LEAP(261) LEAP(268) LEAP(287) LEAP(1024)
#endif
