// Where the flags allow NaNs and infinities, they come out as they would have.
// Older hosts fold `x * 0` by themselves once it is part of a fused multiply-add.
// SINCE: 22
// RUN: for flags in "-ffast-math -fno-finite-math-only" "-fassociative-math -fno-signed-zeros -fno-trapping-math"; do
// RUN:   for arch in x86-64 native; do
// RUN:     %clang -O2 -march=$arch $flags -Rpass=rebalance-adds %s -lm -o %t 2>&1 | FileCheck %s
// RUN:     %t
// RUN:   done
// RUN: done
#include <assert.h>
#include <math.h>

#define APART __attribute__((weak))
enum { N = 4096 };

APART float input_check(const float *x, int n) {
  float check = 0;
  for (int i = 0; i < n && x[i] != -1; i++) check += x[i] * 0.0f;
  return check;
}

APART float state_check(const float *x, int n, float *out) {
  float y = 0, check = 0;
  for (int i = 0; i < n; i++) y = y * 0.9f + x[i], check += y * 0.0f;
  return *out = y, check;
}

APART void scaled_check(const float *x, float *restrict y, int n) {
  float s = 0;
  for (int i = 0; i < n; i++) y[i] = s += x[i] * 0.0f + 1;
}

APART void filter(const float *x, float *restrict out, int n) {
  float y = 0, z = 0;
  // CHECK-DAG: not_finite.c:[[@LINE+1]]:{{.*}} blocked loop
  for (int i = 0; i < n; i++) { float u = y * 0.5f + z * 0.3f + x[i]; z = y, out[i] = y = u; }
}

APART void average(const float *x, float *restrict out, float a, int n) {
  float y = 0;
  // CHECK-DAG: not_finite.c:[[@LINE+1]]:{{.*}} blocked loop
  for (int i = 0; i < n; i++) out[i] = y = y * a + x[i];
}

APART double polynomial(double x) {
  double p = 2e-9;
  p = p * x - 2e-8, p = p * x + 3e-7, p = p * x - 3e-6, p = p * x + 2e-5, p = p * x - 2e-4;
  p = p * x + 1e-3, p = p * x - 8e-3, p = p * x + 4e-2, p = p * x - 0.17, p = p * x + 0.5;
  return (p * x - 1) * x + 1;
}

int main(void) {
  static float x[N], y[N];
  for (int i = 0; i < N; i++) x[i] = i == 500 ? NAN : 1;
  assert(isnan(input_check(x, N)) && isnan(state_check(x, N, y)));
  scaled_check(x, y, N);
  assert(y[499] == 500 && isnan(y[500]) && isnan(y[N - 1]));

  x[500] = INFINITY;
  filter(x, y, N);
  for (int i = 0; i < N; i++) assert(i < 500 ? isfinite(y[i]) : y[i] == INFINITY);
  average(x, y, 0.999f, N);
  for (int i = 0; i < N; i++) assert(i < 500 ? isfinite(y[i]) : y[i] == INFINITY);
  assert(polynomial(1e200) == INFINITY && polynomial(INFINITY) == INFINITY);

  // Two of these inputs overflow together, although no state does.
  for (int i = 0; i < N; i++) x[i] = i == 99 ? -3e38f : i == 100 || i == 101 ? 3e38f : 1e30f;
  average(x, y, 0.999f, N);
  for (int i = 0; i < N; i++) assert(isfinite(y[i]));
}
