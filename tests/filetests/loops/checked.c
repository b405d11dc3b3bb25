// Loops that are hard on the checker get a verdict other than a failed check.
// RUN: %clang --target=x86_64-linux-gnu -O2 -march=x86-64-v3 -Rpass=rebalance-adds -Rpass-missed=rebalance-adds -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='failed its check'
typedef unsigned char u8;

// Two pointers start equal and move at different speeds.
unsigned equal_pointers(u8 *a, u8 *o, long n, u8 s, u8 t) {
  u8 *q = a;
  // CHECK: checked.c:[[@LINE+1]]:{{.*}} blocked loop
  for (unsigned long i = n; i--; a++, o--, q += 2) { s = s * 3 + q[0]; t = t * 3 + q[1]; o[4] = t ^ a[0]; }
  return s * 256 + t;
}

// The counter wraps before any run is long enough.
unsigned narrow_counter(u8 *a, u8 n) {
  unsigned h = 0;
  // CHECK: checked.c:[[@LINE+1]]:{{.*}} loop not blocked: it is too short
  for (u8 i = 0; i <= n; i += 8) h = h * 31 + a[i];
  return h;
}
