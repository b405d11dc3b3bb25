// Inputs that are more precise than the sum cancel before they are rounded to its format.
// RUN: %clang -O2 -ffast-math -Rpass=rebalance-adds %s -o %t 2>&1 | FileCheck %s
// RUN: %t
enum { N = 1024 };

__attribute__((weak)) float elapsed(const double *start, const double *end, long n) {
  float sum = 0;
  // CHECK: wide_inputs.c:[[@LINE+1]]:{{.*}} blocked loop
  for (long i = 0; i < n; i++)
    sum = sum + (end[i] - start[i]);
  return sum;
}

int main(void) {
  static double start[N], end[N];
  for (int i = 0; i < N; i++)
    start[i] = 1.7e9 + i, end[i] = 1700000000.25 + i;
  return elapsed(start, end, N) != N / 4;
}
