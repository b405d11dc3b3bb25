// There is no dispatch where the user chose the processor's features, or no system can be asked.
// SINCE: 15
// RUN: build() { %clang -O2 -Rpass=rebalance-adds -S -x c "$@" %S/../hosts/hash.h -o - 2>&1; }
// RUN: for flags in "" -march=x86-64 -mtune=znver3 -msse4.2 --target=x86_64-windows-msvc; do
// RUN:   build $flags | FileCheck %s --check-prefixes=CHECK,ASKS
// RUN: done
// RUN: for flags in -march=nehalem -march=x86-64-v2 -mavx2 -mno-avx -mno-avx2 -mno-sse3 -ffreestanding -mno-red-zone \
// RUN:     --target=x86_64-unknown-none --target=aarch64-linux-gnu; do
// RUN:   build $flags | FileCheck %s --implicit-check-not=cpuid --implicit-check-not=AVX2
// RUN: done
// RUN: ESPALIER_OPTIONS=no-dispatch build | FileCheck %s --implicit-check-not=cpuid --implicit-check-not=ymm
// CHECK: blocked loop
// ASKS:  cpuid

// A multiply-add must round as it does in the caller.
// RUN: %clang -O2 -S %s -o - | FileCheck %s --check-prefix=STRICT --implicit-check-not=vfmadd
// STRICT: vmulps
void dither(float *restrict y, const float *x, long n, float gain, unsigned seed) {
  for (long i = 0; i < n; i++) {
    seed = seed * 1664525 + 1013904223;
    y[i] = x[i] * gain + (float)(int)seed;
  }
}
