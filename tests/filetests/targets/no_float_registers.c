// Where a call has no registers for floats, a fast path that yields one stays in its caller.
// RUN: %clang --target=x86_64-linux-gnu -O2 -ffast-math -mno-sse -Rpass=rebalance-adds -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: blocked loop
void last(const double *x, const unsigned *words, long n, double *result, unsigned *hash) {
  double s = 0;
  unsigned h = 1;
  for (long i = 0; i < n; i++) {
    h = (h * 1000003 + words[i]) * 77 + (h << 3);
    s = x[i];
    if (!words[i]) break;
  }
  *result = s, *hash = h;
}
