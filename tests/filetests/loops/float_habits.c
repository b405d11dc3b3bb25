// What programs rely on in float loops, beyond the size of the error.
// RUN: for arch in x86-64 native; do \
// RUN:   %clang -O2 -ffast-math -march=$arch -Rpass=rebalance-adds -Rpass-missed=rebalance-adds %s -lm -o %t 2>&1 | FileCheck %s; \
// RUN:   %t; \
// RUN: done
#include <assert.h>
#include <math.h>

#define APART __attribute__((weak))
enum { N = 48000 };

APART double series(double x) {
  double sum = 0, term = 1, old;
  // CHECK-DAG: float_habits.c:[[@LINE+1]]:{{.*}} not blocked: how its floats round decides when it ends
  do old = sum, sum += term, term *= x; while (sum != old);
  return sum;
}

APART void cumulate(const float *in, float *out, int n) {
  float sum = 0;
  // CHECK-DAG: float_habits.c:[[@LINE+1]]:{{.*}} blocked loop
  for (int i = 0; i < n; i++) out[i] = sum += in[i];
}

APART void high_pass(const float *in, float *restrict out, float a, int n) {
  float y = 0;
  // CHECK-DAG: float_habits.c:[[@LINE+1]]:{{.*}} blocked loop
  for (int i = 1; i < n; i++) out[i] = y = a * (y + (in[i] - in[i - 1]));
}

APART float alternate(const float *in, int n) {
  float s = 0;
  // CHECK-DAG: float_habits.c:[[@LINE+1]]:{{.*}} not blocked: lanes would pile up an offset
  for (int i = 0; i < n; i++) s = in[i] - s;
  return s;
}

APART float tone(const float *in, float c, int n) {
  float a = 0, b = 0;
  // CHECK-DAG: float_habits.c:[[@LINE+1]]:{{.*}} blocked loop
  for (int i = 0; i < n; i++) { float s = in[i] + c * a - b; b = a, a = s; }
  return a;
}

int main(void) {
  static float in[N], out[N];
  assert(fabs(series(-0.8) - 1 / 1.8) < 1e-12);

  unsigned seed = 1;
  for (int i = 0; i < N; i++) in[i] = i < N - 100 ? ((seed = seed * 69069 + 1) >> 8) * 0x1p-24f : 0;
  cumulate(in, out, N);
  for (int i = 1; i < N; i++) assert(out[i] >= out[i - 1] && fabsf(out[i] - out[i - 1] - in[i]) < 0.005f);

  for (int i = 0; i < N; i++) in[i] = 101325;
  high_pass(in, out, 0.999f, N);
  assert(out[N - 1] == 0);

  // Over whole periods, only the one louder sample counts.
  for (int i = 0; i < N; i++) in[i] = 32769 + (i == N - 1);
  assert(alternate(in, N) == 1 && tone(in, 0, N) == 1);
}
