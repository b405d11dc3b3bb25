// Rebalancing this loop's trees changes what blocking it would gain. One run must see that too.
// SINCE: 22
// RUN: clang -O2 --target=aarch64-linux-gnu -Xclang -disable-llvm-passes -S -emit-llvm %s -o - \
// RUN:   | opt -passes='function(sroa,early-cse,simplifycfg,instcombine,loop-mssa(loop-rotate,licm))' \
// RUN:   | %opt -passes=rebalance-adds -o %t.bc
// RUN: %opt -passes=rebalance-adds -pass-remarks=rebalance-adds -disable-output %t.bc 2>&1 | count 0

unsigned hash(const unsigned long *data, long n, unsigned state, unsigned base) {
  for (long i = n - 1; i >= 0; i--) {
    state = (unsigned)data[3 * i] + state * base;
    state = (unsigned)data[3 * i + 1] + state * base;
    state = (unsigned)data[3 * i + 2] + state * base;
  }
  return state;
}
