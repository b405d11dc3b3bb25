// Under fast-math, sums down columns run in lanes, and err at most four times as much as LLVM's own.
// Sums at a constant step are left to its vectoriser, which errs less.
// RUN: clang -O1 -c %s -o %t.main.o
// RUN: for arch in x86-64 x86-64-v3 native; do
// RUN:   clang -O2 -ffast-math -march=$arch -DNAME=plain -c %s -o %t.plain.o
// RUN:   %clang -O2 -ffast-math -march=$arch -DNAME=fast -Rpass=rebalance-adds -c %s -o %t.fast.o 2>&1 | FileCheck %s
// RUN:   clang %t.main.o %t.plain.o %t.fast.o -lm -o %t
// RUN:   %t
// RUN: done
#define FOR(i, end) for (long i = 0; i < (end); i++)
enum { WIDTH = 64, LONGEST = 1 << 14 };
typedef void Sums(float *y, const float *x, const float *w, long width, long n);

#ifdef NAME
// CHECK: fast_math.c:[[@LINE+1]]:{{.*}} overlapped
static void columns(float *y, const float *x, const float *w, long width, long n) { FOR(i, width) { float s = 0; FOR(k, n) s += w[k] * x[k * width + i]; y[i] = s; } }
// CHECK-NOT: fast_math.c:[[@LINE+1]]:{{.*}} overlapped
static void fixed(float *y, const float *x, const float *w, long width, long n) { FOR(i, width) { float s = 0; FOR(k, n) s += w[k] * x[k * WIDTH + i]; y[i] = s; } }
// CHECK-NOT: fast_math.c:[[@LINE+1]]:{{.*}} overlapped
__attribute__((used)) static void rows(float *y, const float *x, long width, long n) { FOR(i, width) { float s = 0; FOR(k, n) s += x[i * n + k]; y[i] = s; } }
Sums *const NAME[] = {columns, fixed};
#else
#include <math.h>
#include <stdio.h>

extern Sums *const plain[2], *const fast[2];
static float x[LONGEST * WIDTH], w[LONGEST], y[WIDTH];

// The worst error of any column, over the largest sum.
static double error(Sums *sums, long n) {
  sums(y, x, w, WIDTH, n);
  double worst = 0, largest = 0;
  FOR(i, WIDTH) {
    double exact = 0;
    FOR(k, n) exact += (double)w[k] * x[k * WIDTH + i];
    worst = fmax(worst, fabs(y[i] - exact)), largest = fmax(largest, fabs(exact));
  }
  return worst / largest;
}

int main(void) {
  unsigned seed = 1;
  FOR(signal, 3) {
    FOR(k, LONGEST) w[k] = 0.3f;
    FOR(at, LONGEST * WIDTH) {
      float noise = (seed = seed * 1664525 + 1013904223) / 4294967296.0;
      x[at] = signal == 0 ? noise - 0.5f : signal == 1 ? noise : 0.1f + at % WIDTH * 0.013f;
    }
    FOR(which, 2) for (long n = 1; n <= LONGEST; n += 1 + n / 2) {
      double ours = error(fast[which], n), theirs = error(plain[which], n);
      if (ours > 4 * theirs + 4 * 0x1p-23) return printf("nest %ld, signal %ld, n = %ld: %g, against %g\n", which, signal, n, ours, theirs), 1;
    }
  }
}
#endif
