// Against a more precise reference, a blocked float loop errs about as much as the original, and
// a multiplier whose powers are out of range gets the original loop.
// RUN: clang -O2 -DNAME=plain -c %s -o %t.plain.o && clang -O1 -c %s -o %t.main.o
// RUN: for arch in x86-64 native; do \
// RUN:   %clang -O2 -ffast-math -march=$arch -DNAME=fast -Rpass=rebalance-adds -c %s -o %t.fast.o 2>&1 | FileCheck %s; \
// RUN:   clang %t.main.o %t.plain.o %t.fast.o -lm -o %t; %t; \
// RUN: done
#include <math.h>
#include <stdio.h>

#define HORNER(T) T p = 0; for (int i = 0; i < n; i++) p = p * (T)k[0] + in[i]; out[0] = p
#define AVERAGE(T) T y = 0, a = k[0]; for (int i = 0; i < n; i++) out[i] = y += a * (in[i] - y)
#define RESONATOR(T) T y1 = 0, y2 = 0, a = k[0], b = k[1]; for (int i = 0; i < n; i++) { T y = a * y1 + b * y2 + in[i]; y2 = y1, out[i] = y1 = y; }
#define GOERTZEL(T) T y1 = 0, y2 = 0, a = k[0], b = k[1]; for (int i = 0; i < n; i++) { T y = a * y1 + b * y2 + in[i]; y2 = y1, y1 = y; } out[0] = y1, out[1] = y2
#define LOOP(name, T, Out, body) static void name(const T *restrict in, const T *restrict k, Out *restrict out, int n) { body(Out); }

#ifdef NAME
// CHECK-DAG: accuracy.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(horner, float, float, HORNER)
// CHECK-DAG: accuracy.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(average, float, float, AVERAGE)
LOOP(resonator, float, float, RESONATOR)
// CHECK-DAG: accuracy.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(goertzel, float, float, GOERTZEL)
void *const NAME[] = {horner, average, resonator, goertzel};
#else
LOOP(horner, float, double, HORNER)
LOOP(average, float, double, AVERAGE)
LOOP(resonator, float, double, RESONATOR)
LOOP(goertzel, float, double, GOERTZEL)
extern void (*const plain[])(const float *, const float *, float *, int), (*const fast[])(const float *, const float *, float *, int);
static void (*const exact[])(const float *, const float *, double *, int) = {horner, average, resonator, goertzel};

enum { N = 4096, TRIALS = 16 };
static float in[N], got[N];
static double want[N];

// The root mean square of the error over that of the result. The first `zeros` inputs are zero.
static double error(typeof(plain[0]) loop, int which, const float k[2], int zeros) {
  double wrong = 0, right = 0;
  unsigned seed = 1;
  for (int trial = 0; trial < TRIALS; trial++) {
    for (int i = 0; i < N; i++) in[i] = i < zeros ? 0 : ((seed = seed * 69069 + 1) >> 8) * 0x1p-24f, got[i] = want[i] = 0;
    loop(in, k, got, N), exact[which](in, k, want, N);
    for (int i = 0; i < N; i++) wrong += pow(got[i] - want[i], 2), right += pow(want[i], 2);
  }
  return sqrt(wrong / right);
}

int main(void) {
  static const struct { int which; float k[2]; int zeros; } cases[] = {
      {0, {0.5f}}, {0, {0.999f}}, {0, {-0.9999f}}, {0, {1.001f}}, {0, {1e-20f}}, {0, {0}}, {0, {1e10f}, N - 3},
      {1, {0.3f}}, {1, {1e-3f}}, {1, {1e-6f}}, {1, {1}},
      {2, {0.5f, -0.3f}}, {2, {1.9f, -0.95f}}, {2, {1.99f, -0.9901f}}, {2, {1.9989f, -0.999f}}, {2, {0.9f, 0}},
      {3, {1.2f, -1}}, {3, {1.99f, -1}}, {3, {1.9999f, -1}}, {3, {1.9989f, -0.999f}},
  };
  int failures = 0;
  for (unsigned c = 0; c < sizeof cases / sizeof *cases; c++) {
    int which = cases[c].which;
    double before = error(plain[which], which, cases[c].k, cases[c].zeros);
    double after = error(fast[which], which, cases[c].k, cases[c].zeros);
    printf("case %u: %.1e -> %.1e\n", c, before, after);
    failures += !(after <= 10 * fmax(before, 0x1p-24));
  }
  return failures;
}
#endif
