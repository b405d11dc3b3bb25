// `restrict` on an inlined function holds within one iteration, so a copy of the loop has none
// of its scopes.
// RUN: clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: opt -load-pass-plugin=%plugin -S %t.ll \
// RUN:   -passes='always-inline,function(sroa,loop(loop-rotate),simplifycfg,rebalance-adds)' | FileCheck %s
// CHECK:     blocked.body:
// CHECK-NOT: {{noalias|alias.scope}}
// CHECK:     original:
// CHECK:     noalias.scope.decl

static inline __attribute__((always_inline)) void put(unsigned *restrict to, unsigned value) { *to = value; }

void scan(const unsigned *in, unsigned *out, long n) {
  unsigned h = 0;
  for (long i = 0; i < n; i++)
    put(out + i, h = h * 1000003 + in[i]);
}
