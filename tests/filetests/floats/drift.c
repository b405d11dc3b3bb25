// Errors that are small in one step must not add up, nor cross a bound that the original keeps to.
// RUN: for arch in x86-64 native; do
// RUN:   %clang -O2 -ffast-math -march=$arch -Rpass=rebalance-adds -Rpass-missed=rebalance-adds %s -lm -o %t 2>&1 | FileCheck %s
// RUN:   %t
// RUN: done
#include <assert.h>
#include <math.h>

#define APART __attribute__((weak))
#define EACH for (int i = 0; i < N; i++)
enum { N = 96000 };

APART void integrate(const double *x, double *restrict y, double s) {
  // CHECK-DAG: drift.c:[[@LINE+1]]:{{.*}} blocked loop
  EACH y[i] = s += x[i];
}

APART float leak(const float *x, float *restrict y, float s, float keep) {
  // CHECK-DAG: drift.c:[[@LINE+1]]:{{.*}} blocked loop
  EACH y[i] = s = keep * s + x[i];
  return s;
}

APART void fade(const float *x, float *restrict y, float k) {
  float g = 0;
  // CHECK-DAG: drift.c:[[@LINE+1]]:{{.*}} not blocked: it takes differences
  EACH g += k * (x[i] - g), y[i] = sqrtf(1 - g * g);
}

APART void above(const float *x, int *restrict y, float k) {
  float s = x[0];
  // CHECK-DAG: drift.c:[[@LINE+1]]:{{.*}} not blocked: it takes differences
  EACH s += k * (x[i] - s), y[i] = x[i] > s;
}

#define EXP(x) (1 + x * (1 + x * (0.5f + x * (1.f / 6 + x * (1.f / 24 + x * (1.f / 120 + x * (1.f / 720 + x * (1.f / 5040))))))))

APART float compound(const float *rates, float s) {
  // CHECK-DAG: drift.c:[[@LINE+1]]:{{.*}} rebalanced polynomial
  EACH { float x = rates[i] * (0.5f + 0.005f * s); s *= EXP(x); }
  return s;
}

APART float iterate(const float *restrict c, float x, float k, int n) {
  float y = 0;
  // CHECK-DAG: drift.c:[[@LINE+1]]:{{.*}} rebalanced polynomial
  while (n--) y = ((((((((c[9] * x + c[8]) * x + c[7]) * x + c[6]) * x + c[5]) * x + c[4]) * x + c[3]) * x + c[2]) * x + c[1]) * x + c[0], x += k * y;
  return y;
}

APART float residual(const float *u, const float *f) { return u[0] - 2 * u[1] + u[2] + f[0] + f[1] + f[2]; }

static double x[N], y[N];
static float in[N], out[N];
static int flags[N];

/// Fast-math may fold a test for NaN, so this looks at the bits.
static int is_finite(float value) {
  volatile union { float value; unsigned bits; } it = {value};
  return it.bits << 1 < 0xff000000;
}

#pragma float_control(precise, on)
static double drift(double start) {
  integrate(x, y, start);
  long double sum = 0, worst = 0;
  EACH sum += x[i], worst = fmaxl(worst, fabsl(y[i] - start - sum));
  return worst;
}

int main(void) {
  // The original rounds the two halves of a period alike, and so never drifts.
  for (int half = 2; half < 100; half += 3) {
    EACH x[i] = i < half ? sin(M_PI * i / half + 0.3) : -x[i - half];
    assert(drift(1500) < 32 * 0x1p-42);
  }
  for (int at = 0; at < 58; at++) {
    static const double pulse[64] = {.1, .7, .35, -.1, -.7, -.35};
    EACH x[i] = pulse[(i + 64 - at) % 64];
    assert(drift(0) < 12 * 0x1p-52);
  }

  // Without flushing, the original ends among the subnormals.
  assert(leak(in, out, 1e-34f, 0.9998f) < 0x1p-126f);

  EACH in[i] = 1;
  for (int time = 10; time < 1000; time += 10) {
    fade(in, out, 1.f / time);
    EACH assert(is_finite(out[i]));
  }
  EACH in[i] = 37;
  above(in, flags, 2.f / 21);
  EACH assert(!flags[i]);

  unsigned seed = 1;
  long double exact = 100;
  EACH {
    in[i] = (((seed = seed * 69069 + 1) >> 8) * 0x1p-24f - 0.5f) * 5e-4f;
    long double rate = in[i] * (0.5f + 0.005f * exact);
    exact *= EXP(rate);
  }
  assert(fabsl(compound(in, 100) - exact) < 1500 * 0x1p-17);

  // Between the roots 3000, 6000, ... 27000, the terms overflow and Horner's steps do not.
  double wide[10] = {1};
  for (int root = 1; root <= 9; root++)
    for (int k = 9; k >= 0; k--) in[k] = wide[k] = (k ? wide[k - 1] : 0) - 3000. * root * wide[k];
  for (float at = 3000; at < 27000; at += 100) assert(is_finite(iterate(in, at, 0, 1)));

  assert(residual((float[]){300, 301, 302}, (float[]){0x1p-20f, 0x1p-21f, 0x1p-22f}) == 7 * 0x1p-22f);
}
