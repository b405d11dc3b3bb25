// Rebalancing this loop's trees changes what blocking it would gain. One run must see that too.
// SINCE: 22
// RUN: clang -O2 --target=aarch64-linux-gnu -Xclang -disable-llvm-passes -S -emit-llvm %s -o - \
// RUN:   | opt -passes='function(sroa,early-cse,simplifycfg,instcombine,loop-mssa(loop-rotate,licm))' \
// RUN:   | %opt -passes=rebalance-adds -o %t.bc
// RUN: %opt -passes=rebalance-adds -pass-remarks=rebalance-adds -disable-output %t.bc 2>&1 | count 0

unsigned filter_and_hash(const short *a, const unsigned *b, signed char *out, unsigned *k, long n) {
  unsigned base = k[1];
  short hash = k[0];
  for (int i = 0; i < n; i++) {
    unsigned x = a[4 * i];
    out[2 * i + 3] = out[2 * i + 1] * k[2] + x - out[2 * i + 2] * 33u + out[2 * i] * k[2];
    hash = (x < b[i] ? x : b[i]) + hash * base + (x - a[4 * i + 1]) + base;
  }
  return hash;
}
