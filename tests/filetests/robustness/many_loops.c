// Scalar evolution takes cubic time on loops in a row that are not rotated yet, so only the first
// are put to it.
// RUN: clang -O2 -Xclang -disable-lifetime-markers -Xclang -disable-llvm-passes -emit-llvm -c %s -o - \
// RUN:   | opt -passes=sroa,early-cse,simplifycfg -o %t.bc
// RUN: %opt -passes='print<gep-loads>,rebalance-adds,verify' -disable-output %t.bc 2>%t.log
// RUN: test "$(grep -c 'stride 4 bytes' %t.log)" = 150
// RUN: test "$(grep -c 'too deep' %t.log)" = 1725
#define LOOP for (long i = 1; i < n; i++) o[i] = a[i] + o[i - 1] * 7;
#define FIVE(x) x x x x x
void f(int *restrict a, int *restrict o, long n) { FIVE(FIVE(FIVE(FIVE(LOOP)))) }
