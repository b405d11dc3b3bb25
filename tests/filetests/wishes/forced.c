// A loop that a pragma hands to LLVM gets what the pragma asks for, and so no warning.
// RUN: set -- --target=x86_64-linux-gnu -O2 -mavx2 -ffast-math -fopenmp-simd -Werror -S %s -o -
// RUN: %clang "$@" -Rpass=rebalance-adds 2>&1 >/dev/null | not grep blocked
// RUN: %clang "$@" -Rpass='loop-vectorize|loop-unroll' 2>&1 >/dev/null | FileCheck %s

void comb(float *restrict y, const float *restrict x, long n) {
  // CHECK-DAG: forced.c:[[@LINE+1]]:{{.*}} vectorized loop
  _Pragma("clang loop vectorize(enable)") for (long i = 4; i < n; i++) y[i] = y[i - 4] * 0.9f + x[i];
}

void simd(unsigned *restrict y, const unsigned *restrict x, long n) {
  // CHECK-DAG: forced.c:[[@LINE+1]]:{{.*}} vectorized loop
#pragma omp simd safelen(4)
  for (long i = 4; i < n; i++) y[i] = y[i - 4] * 31 + x[i];
}

void pinned(int *restrict y, const int *restrict a, const int *restrict b, const int *restrict c, long n) {
  // CHECK-DAG: forced.c:[[@LINE+1]]:{{.*}} vectorized loop
  _Pragma("clang loop vectorize(enable)") for (long i = 2; i < n; i++) y[i] = y[i - 2] * y[i - 2] + a[i] + b[i] + c[i];
}

unsigned unrolled(const unsigned char *p, long n) {
  unsigned h = 0;
  // CHECK-DAG: forced.c:[[@LINE+1]]:{{.*}} unrolled loop by a factor of 4
  _Pragma("unroll 4") for (long i = 0; i < n; i++) h = h * 31 + p[i] + p[i + 7];
  return h;
}
