// A fast comparison does not make a strict choice ignore the sign of zero. A fast choice does.
// Older LLVMs copy the flags to the choice themselves.
// SINCE: 22
// RUN: %clang -O2 %s -o %t
// RUN: %t
// RUN: %clang -O2 -ffast-math -Rpass=rebalance-adds -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: rebalanced minnum chain of 5 terms
static inline int less(float a, float b) {
#pragma float_control(precise, off)
  return a < b;
}
__attribute__((noinline)) float least(float m, float b, float c, float d, float e) {
  m = less(b, m) ? b : m; m = less(c, m) ? c : m; m = less(d, m) ? d : m; m = less(e, m) ? e : m;
  return m;
}
volatile float plus = 0.0f, minus = -0.0f;
int main(void) { return __builtin_signbit(least(plus, minus, minus, minus, minus)) != 0; }
