// A format that the target only stores is left alone, and one that it computes in is not.
// SINCE: 19
// RUN: for target in x86_64-linux-gnu "x86_64-linux-gnu -march=x86-64-v3" aarch64-linux-gnu "riscv64 -march=rv64gc_zfhmin"; do
// RUN:   set -- --target=$target -O2 -ffast-math -Xclang -ffloat16-excess-precision=none -S %s -o -
// RUN:   %clang "$@" | diff - <(clang "$@")
// RUN: done
// RUN: %clang --target=aarch64-linux-gnu -march=armv8.2-a+fp16 -O2 -ffast-math -Rpass=rebalance-adds -S %s -o %t.s 2>&1 | FileCheck %s
// CHECK: blocked loop
void prefix(_Float16 *restrict y, const _Float16 *x, int n) {
  _Float16 s = 0;
  for (int i = 0; i < n; i++) y[i] = s += x[i];
}
