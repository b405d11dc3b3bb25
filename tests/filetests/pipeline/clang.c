// RUN: with() { ESPALIER_OPTIONS="$1" %clang "${@:2}" %s -o %t 2>&1; }

// Unasked, only the rebalancer runs, and only when optimising.
// RUN: with '' -O0 | count 0
// RUN: with '' -O2 | count 0
// RUN: %t

// Listed passes run once, after the rebalancer unless the list places it.
// RUN: with 'print<adds>' -O2 | FileCheck %s --check-prefix=TREE
// RUN: with 'print<adds>,rebalance-adds,print<adds>' -O2 | FileCheck %s --check-prefixes=CHAIN,THEN
// TREE:     function 'sum':
// TREE:     4 terms, height 2
// TREE-NOT: function 'sum':
// NOTICE:   mem2reg-rebalance skips 'sum'
// CHAIN:    4 terms, height 3
// THEN:     4 terms, height 2

// The rebalancer's parameters need no name.
// RUN: for options in no-trees 'no-loops;no-trees' 'no-trees, no-loops' 'rebalance-adds<no-trees>' \
// RUN:     'no-trees,rebalance-adds<no-loops>'; do
// RUN:   with "$options,print<adds>" -O2 | FileCheck %s --check-prefix=CHAIN
// RUN: done
// RUN: with no-trees -O0 | count 0

// RUN: with 'print<adds>' -O0 | FileCheck %s --check-prefix=CHAIN
// RUN: with 'mem2reg-rebalance,print<adds>' -O0 | FileCheck %s --check-prefixes=NOTICE,CHAIN
// RUN: with 'mem2reg-rebalance,print<adds>' -O0 -Xclang -disable-O0-optnone \
// RUN:   | FileCheck %s --check-prefix=TREE
// RUN: %t
// RUN: with 'add-to-sub<mutate;site=1>' -O0 -Xclang -disable-O0-optnone
// RUN: not %t

// RUN: { ! with 'print<add>' -O0; } | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: in ESPALIER_OPTIONS: {{.*}}unknown parameter 'print<add>'{{.*}}valid passes: {{.*}}print<adds>
// RUN: { ! with 'add-to-sub<site=x>' -O2; } | FileCheck %s --check-prefix=BAD
// BAD: in ESPALIER_OPTIONS: add-to-sub: parameter 'site' needs a whole number

__attribute__((noinline)) unsigned sum(unsigned a, unsigned b, unsigned c, unsigned d) {
  return a + b + c + d;
}

int main(int count, char **arguments) { return sum(count, 20, 300, 4000) != 4321; }
