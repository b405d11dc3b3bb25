// Code for AVX2 passes and keeps wide vectors otherwise, so it is not called where that would show.
// SINCE: 15
// RUN: %clang -w -O2 -ffast-math -Rpass=rebalance-adds %s -o %t 2>&1 | FileCheck %s --implicit-check-not=AVX2
// RUN: %t | paste -s -d ' ' | grep -x '12.000 2 8'
#include <stdio.h>
typedef float Floats __attribute__((vector_size(32)));
typedef double Doubles __attribute__((vector_size(32)));

// The version for order 2 does not use `wide`, but has a parameter for it.
#define TAP(k) case k: sum += taps[k - 1] * s[-k]
__attribute__((noinline)) void restore(const float *x, const float *taps, unsigned order, float *s, long n,
                                       const Floats *from, Floats *restrict to, float gain, float bias) {
  Floats wide = *from;
  // CHECK: vector_registers.c:[[@LINE+1]]:{{.*}} if its order is 2
  for (long i = 0; i < n; i++, s++) {
    float sum = 0;
    switch (order) {
    case 9: to[i] = wide;
      TAP(4); TAP(3); TAP(2); TAP(1);
    default: *s = x[i] * gain + bias + sum;
    }
  }
}

unsigned char text[4096];
unsigned result;
__attribute__((noinline, preserve_all)) void hash(long n) {
  unsigned h = 0;
  // CHECK: vector_registers.c:[[@LINE+1]]:{{.*}} blocked loop
  for (long i = 0; i < n; i++) h = h * 31 + text[i];
  result = h;
}

volatile Doubles before = {1, 2, 3, 4}, after;
__attribute__((noinline, target("avx2"))) void keep_across(long n) {
  Doubles kept = before;
  hash(n);
  after = kept + kept;
}

float x[4096], s[4200], taps[4] = {0.5, -0.25};
Floats from = {9, 9, 9, 9, 9, 9, 9, 9}, to[4096];
int main(int count, char **arguments) {
  for (int i = 0; i < 4096; i++) x[i] = 1;
  restore(x, taps, count + 1, s + 8, 4096, &from, to, 3, 6);
  keep_across(4000 + count);
  printf("%.3f\n%g\n%g\n", s[4000], after[0], after[3]);
}
