// Beside a fast path, the SLP vectoriser leaves the original as it does without the plugin.
// SINCE: 22
// RUN: clang -O2 -ffast-math -S -emit-llvm %s -o - | FileCheck %s
// RUN: %clang -O2 -ffast-math -S -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,FAST
// CHECK:     define {{.*}} @biquad(
// CHECK-NOT: x float>
// FAST:      call {{.*}} @biquad.espalier
// CHECK-NOT: x float>
// CHECK:     {{^}}}
float biquad(const float *x, float *y, long n, double c) {
  float z1 = 0, z2 = 0, a1 = -c, a2 = c / 3, b0 = c / 5, b1 = c / 7, b2 = c / 9;
  for (long i = 0; i < n; i++) {
    float u = x[i], v = b0 * u + z1;
    z1 = b1 * u - a1 * v + z2;
    z2 = b2 * u - a2 * v;
    y[i] = v;
  }
  return z1 + z2;
}
