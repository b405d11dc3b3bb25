// What holds a loop's entrance in place between two runs of the pass does not outlast the compiler.
// RUN: for lto in -fno-lto -flto=thin -flto=full; do
// RUN:   %clang -O2 $lto -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not="call void @llvm.sideeffect"
// RUN: done
// CHECK: @sums
void sums(const unsigned *in, unsigned *out, long n, unsigned s) {
  for (long i = 0; i < n; i++) out[i] = s += in[i];
}
