// Each refusal gives its reason at its line, and leaves the machine code as it was.
// RUN: %clang -O2 -Rpass-missed=rebalance-adds -fno-caret-diagnostics -S %s -o %t.s 2>&1 | FileCheck %s
// RUN: %clang -O2 -S %s -o %t.s && clang -O2 -S %s -o - | diff - %t.s
// RUN: %clang -Os -Rpass-missed=rebalance-adds -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=SIZE
// SIZE: not rebalanced: the code is optimised for size
#include <stdint.h>

// CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} fadd chain of 4 terms not rebalanced: needs -ffast-math
double strict(double a, double b, double c, double d) { return a + b + c + d; }

void busy(const uint32_t *restrict in, uint32_t *restrict out, long n) {
  for (long i = 0; i < n; i++)
    // CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} not rebalanced: the code is throughput-bound
    out[i] = in[i] + in[i + 9] + in[i + 20] + in[i + 37];
}

uint32_t bytes(const uint8_t *p) {
  // CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} not rebalanced: the back end makes fewer instructions
  return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

// CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} not rebalanced: the back end orders three terms
uint32_t three(uint32_t a, uint32_t b, uint32_t c) { return a + b + c; }

__attribute__((optnone)) int untouched(int a, int b, int c, int d) { return a + b + c + d; }
