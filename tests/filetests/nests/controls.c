// Parameters and flags turn the lanes of nests off, or keep them out of vectors.
// RUN: remarks() { %clang -march=x86-64-v3 -Rpass=rebalance-adds "$@" -c %s -o %t.o 2>&1; }
// RUN: remarks -O2 | FileCheck %s
// RUN: remarks -O2 -g | FileCheck %s
// RUN: ESPALIER_OPTIONS=no-nests remarks -O2 | not grep overlapped
// RUN: ESPALIER_OPTIONS=no-loops remarks -O2 | not grep overlapped
// RUN: ESPALIER_OPTIONS=max-growth=20 remarks -O2 | not grep overlapped
// RUN: for flag in -O1 -Os -fno-unroll-loops -ffp-model=strict; do remarks -O2 $flag | not grep overlapped; done
// On AArch64 LLVM's vectoriser rounds the products, unless nothing is fused to begin with.
// RUN: arm() { %clang -O2 --target=aarch64-linux-gnu -Rpass=rebalance-adds -Rpass-missed=rebalance-adds "$@" -c %s -o %t.o 2>&1; }
// RUN: arm | grep 'not overlapped: LLVM may round the products'
// RUN: arm -ffp-contract=off | grep 'remark: overlapped'
// RUN: remarks -O2 -fno-vectorize | FileCheck %s --check-prefix=SCALARS

void convolve(float *y, const float *x, const float *taps, long count, long n) {
  // CHECK: controls.c:[[@LINE+2]]:{{.*}} overlapped {{[0-9]+}} outer iterations in vectors of 8: {{.*}} cycles an inner iteration
  // SCALARS: controls.c:[[@LINE+1]]:{{.*}} overlapped {{[0-9]+}} outer iterations: {{.*}} cycles
  for (long i = 0; i < n; i++) {
    float sum = 0;
    for (long k = 0; k < count; k++) sum += taps[k] * x[i + k];
    y[i] = sum;
  }
}
