// What programs rely on in float loops, beyond the size of the error.
// RUN: for arch in x86-64 native; do \
// RUN:   %clang -O2 -ffast-math -fno-strict-aliasing -march=$arch -Rpass=rebalance-adds -Rpass-missed=rebalance-adds %s -lm -o %t 2>&1 | FileCheck %s; \
// RUN:   %t; \
// RUN: done
#include <assert.h>
#include <math.h>

#define APART __attribute__((weak))
enum { N = 48000 };

APART double series(double x) {
  double sum = 0, term = 1, old;
  // CHECK-DAG: habits.c:[[@LINE+1]]:{{.*}} not blocked: how its floats round decides when it ends
  do old = sum, sum += term, term *= x; while (sum != old);
  return sum;
}

APART void cumulate(const float *in, float *out, int n) {
  float sum = 0;
  // CHECK-DAG: habits.c:[[@LINE+1]]:{{.*}} blocked loop
  for (int i = 0; i < n; i++) out[i] = sum += in[i];
}

APART void high_pass(const float *in, float *restrict out, float a, int n) {
  float y = 0;
  // CHECK-DAG: habits.c:[[@LINE+1]]:{{.*}} blocked loop
  for (int i = 1; i < n; i++) out[i] = y = a * (y + (in[i] - in[i - 1]));
}

APART float alternate(const float *in, int n) {
  float s = 0;
  // CHECK-DAG: habits.c:[[@LINE+1]]:{{.*}} blocked loop
  for (int i = 0; i < n; i++) s = in[i] - s;
  return s;
}

APART float tone(const float *in, float c, int n) {
  float a = 0, b = 0;
  // CHECK-DAG: habits.c:[[@LINE+1]]:{{.*}} not blocked: feedback would magnify
  for (int i = 0; i < n; i++) { float s = in[i] + c * a - b; b = a, a = s; }
  return a;
}

APART float comb(const float *in, int n) {
  float a = 0, b = 0, c = 0;
  // CHECK-DAG: habits.c:[[@LINE+1]]:{{.*}} not blocked: feedback would magnify
  for (int i = 0; i < n; i++) { float s = in[i] - a - b - c; c = b, b = a, a = s; }
  return a;
}

APART void deviation(const float *in, float *restrict out, float a, int n) {
  float s = in[0];
  // CHECK-DAG: habits.c:[[@LINE+1]]:{{.*}} not blocked: it takes differences
  for (int i = 0; i < n; i++) s += a * (in[i] - s), out[i] = in[i] - s;
}

APART void speed(const float *in, float *restrict out, float a, float b, int n) {
  float p = in[0], v = 0;
  // CHECK-DAG: habits.c:[[@LINE+1]]:{{.*}} not blocked: it takes differences
  for (int i = 0; i < n; i++) { float r = in[i] - (p += v); p += a * r, out[i] = v += b * r; }
}

APART float average(const float *in, float *restrict out, float a, int n) {
  float s = in[0];
  // CHECK-DAG: habits.c:[[@LINE+1]]:{{.*}} blocked loop
  for (int i = 0; i < n; i++) out[i] = s += a * (in[i] - s);
  return s;
}

APART void loan(float *out, float balance, float rate, float payment, int n) {
  // CHECK-DAG: habits.c:[[@LINE+1]]:{{.*}} blocked loop
  for (int i = 0; i < n; i++) out[i] = balance += balance * rate - payment;
}

APART float horner(const float *in, float x, int n) {
  float p = 0;
  // CHECK-DAG: habits.c:[[@LINE+1]]:{{.*}} blocked loop
  for (int i = 0; i < n; i++) p = p * x + in[i];
  return p;
}

APART void products(const float *in, float *out, int n) {
  float p = 1;
  // CHECK-DAG: habits.c:[[@LINE+1]]:{{.*}} not blocked: a regrouped float product
  for (int i = 0; i < n; i++) out[i] = p *= in[i];
}

// Fast-math may fold a test for NaN, so this looks at the bits.
static int is_zero(const volatile float *value) { return *(const volatile unsigned *)value << 1 == 0; }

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

  // A constant is a fixed point, also where any departure from it would grow.
  assert(fabsf(average(in, out, 1e-5f, N) - 101325) <= 0x1p-6f);
  deviation(in, out, 1e-5f, N);
  assert(out[N - 1] == 0);
  speed(in, out, 0.5f, 1 / 6.f, N);
  assert(out[N - 1] == 0);
  loan(out, 300000, 0.0625f, 18750, 360);
  assert(out[359] == 300000);

  // Powers that overflow, or are subnormal, do not reach the result.
  for (int i = 0; i < N; i++) in[i] = i < N - 3 ? 0 : 1;
  assert(fabsf(horner(in, 1e10f, N) / 1e20f - 1) < 1e-6f);
  for (int i = 0; i < 64; i++) in[i] = i == 31 ? 1e35f : 0;
  assert(fabs(horner(in, 0.03125f, 64) / (1e35 * 0x1p-160) - 1) < 1e-6);
  for (int i = 0; i < 500; i++) in[i] = 20 - i;
  products(in, out, 500);
  for (int i = 20; i < 500; i++) assert(is_zero(out + i));

  // Over whole periods, only the one louder sample counts.
  for (int i = 0; i < N; i++) in[i] = 32769 + (i == N - 1);
  assert(alternate(in, N) == 1 && tone(in, 0, N) == 1 && comb(in, N) == 1);
}
