// Flags that hold back LLVM's loop passes hold back this one, also in a loop that has no metadata.
// RUN: remarks() { %clang --target=x86_64-linux-gnu -mavx2 -Rpass=rebalance-adds -Rpass-missed=rebalance-adds -S %s -o %t.s "$@" 2>&1; }
// RUN: remarks -O2 | FileCheck %s --check-prefix=VECTORS
// RUN: remarks -O1 | FileCheck %s --check-prefix=NOTHING --implicit-check-not='blocked loop'
// RUN: remarks -O2 -fno-unroll-loops | FileCheck %s --check-prefix=NOTHING --implicit-check-not='blocked loop'
// RUN: remarks -O2 -fno-vectorize -fno-slp-vectorize | FileCheck %s --check-prefix=SCALARS
// RUN: not grep '[xy]mm' %t.s
// VECTORS: blocked loop by {{[0-9]+}} iterations in vectors
// SCALARS: blocked loop by {{[0-9]+}} iterations:
// NOTHING: loop not blocked: a loop pragma, -O1 or -fno-unroll-loops forbids it

unsigned jump(const unsigned char *p, long n) {
  unsigned h = 0;
  long i = 0;
again:
  h = h * 31 + p[i];
  if (++i < n)
    goto again;
  return h;
}
