// Programs in which an assumption is false in an unusual way give the original's results.
// RUN: clang -O0 %s -o %t.plain
// RUN: for flags in "" -O3 -ffast-math; do
// RUN:   %clang -O2 $flags -Rpass=rebalance-adds %s -o %t 2>&1 | FileCheck %s
// RUN:   diff <(%t) <(%t.plain)
// RUN: done
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#define APART __attribute__((noinline))

// A value of the inner loop is used after the outer one.
APART uint32_t last_sum(const uint32_t *taps, uint32_t *y, long n, long order) {
  uint32_t sum = 0;
  if (order < 1) return 0;
  // CHECK: broken_assumptions.c:[[@LINE+1]]:{{.*}} if its order is 2
  for (long i = 0; i < n; i++) {
    sum = 0;
    for (long j = 0; j < order; j++) sum += taps[j] * y[i - 1 - j];
    y[i] += sum >> 3;
  }
  return sum;
}

// These addresses move, though they cannot be computed ahead of the loop.
APART uint32_t divided(uint32_t *y, unsigned n) {
  uint32_t h = 1;
  for (size_t k = 0; k < 3 * (size_t)n; k += 3) {
    uint32_t *p = y + k / 3;
    h = (h * 1000003u + p[0]) * 0x9e3779b1u;
    p[2] = k;
  }
  return h;
}

// With two channels only the inner loop is left, after a store that must happen once.
APART void rounds(uint32_t *calls, uint32_t *state, const uint32_t *x, uint32_t *y, size_t channels, size_t n) {
  for (size_t round = 0; round < n; round++) {
    ++*calls;
    for (size_t i = 0; i < channels * 512; i++) y[i] = *state = *state * 1000003 + x[i];
    if (channels <= 2) break;
    y[round] = 0;
  }
}

// The pointer to the multiplier is null until the loop's first store.
APART void stale(float **multiplier, float **slot, float *half, const float *x, float *y, size_t n) {
  float z = 0;
  for (size_t i = 0; i < n; i++) {
    *slot = half;
    y[i] = z = z * **multiplier + x[i];
  }
}

// The bound is so far that the extent of `y` wraps, until a store lowers it.
APART void far(const size_t *size, size_t *y, const size_t *x) {
  size_t s = 0;
  for (size_t i = 0; i < *size; i++) y[i] = s = s * 1000003 + x[i];
}

uint32_t words[4096], calls, state;
float reals[2][4096], half = 0.5f, *multiplier;
size_t sizes[2][4096];

int main(void) {
  for (int i = 0; i < 4096; i++) words[i] = i * 77, reals[0][i] = 1;
  for (int order = 1; order < 5; order++) printf("%x\n", last_sum(words, words + 9, 500, order));
  printf("%x\n", divided(words, 4000));
  rounds(&calls, &state, words, words + 1, 2, 1000);
  printf("%u %x\n", calls, state);
  stale(&multiplier, &multiplier, &half, reals[0], reals[1], 4000);
  printf("%.3f\n", reals[1][3999]);
  sizes[1][1000] = ((size_t)1 << 61) + 500;
  far(&sizes[1][1000], sizes[1], sizes[0]);
  printf("%zu\n", sizes[1][1000]);
}
