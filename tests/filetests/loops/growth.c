// The limit on growth is the function's, however often the pass runs.
// RUN: clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: opt -load-pass-plugin=%plugin -pass-remarks=rebalance-adds -disable-output %t.ll 2>%t.once \
// RUN:   -passes='function(sroa,loop(loop-rotate),simplifycfg,rebalance-adds<max-growth=100>)'
// RUN: opt -load-pass-plugin=%plugin -pass-remarks=rebalance-adds -disable-output %t.ll 2>%t.twice \
// RUN:   -passes='function(sroa,loop(loop-rotate),simplifycfg,rebalance-adds<max-growth=100>,rebalance-adds<max-growth=100>)'
// RUN: grep -c 'blocked loop' %t.once | grep -x '[1-7]'
// RUN: cmp %t.once %t.twice
#define HASH for (long i = 0; i < n; i++) h = h * 1000003 + text[i];

unsigned eight(const unsigned char *text, long n) {
  unsigned h = 0;
  HASH HASH HASH HASH HASH HASH HASH HASH
  return h;
}
