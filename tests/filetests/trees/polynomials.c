// Horner's rule becomes a tree, and a power that is out of range does not change the result.
// RUN: %clang -O2 -ffast-math -Rpass=rebalance-adds -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: clang %t.o -o %t && %t
#include <stdint.h>

#define HORNER(x) ((((((((c[8] * x + c[7]) * x + c[6]) * x + c[5]) * x + c[4]) * x + c[3]) * x + c[2]) * x + c[1]) * x + c[0])

volatile int once = 1;

__attribute__((noinline)) float real(const float *c, float x) {
  // CHECK: polynomials.c:[[@LINE+1]]:{{.*}} rebalanced polynomial of degree 8
  for (int n = once; n > 0; n--) x = HORNER(x);
  return x;
}

// CHECK: polynomials.c:[[@LINE+1]]:{{.*}} rebalanced polynomial of degree 8
__attribute__((noinline)) uint32_t whole(const uint32_t *c, uint32_t x) { return HORNER(x); }

static int is_near(float got, double want) { return got > want * 0.9999 && got < want * 1.0001; }

float padded[9] = {1, 2}, steep[9] = {[8] = 1e38f}, ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
uint32_t digits[9] = {9, 8, 7, 6, 5, 4, 3, 2, 1};
volatile float huge = 1e20f, tiny = 1e-9f, two = 2, zero = 0;
volatile uint32_t ten = 10;

int main(void) {
  // The square of `huge` is infinite, and the eighth power of `tiny` is zero.
  return !(is_near(real(padded, huge), 2e20) && is_near(real(steep, tiny), 1e-34) &&
           real(ones, two) == 511 && real(ones, zero) == 1 && whole(digits, ten) == 123456789);
}
