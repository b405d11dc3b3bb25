// RUN: clang -Xclang -disable-O0-optnone -S -emit-llvm %s -o %t.ll
// RUN: after() { opt -load-pass-plugin=%plugin -passes="$1,print<adds>" -S %t.ll -o %t.new.ll 2>&1; }
// RUN: after mem2reg-rebalance | FileCheck %s
// RUN: not grep alloca %t.new.ll
// RUN: lli %t.new.ll
// CHECK-LABEL: function 'sum':
// CHECK:       4 terms, height 2, least height 2

// It takes the rebalancer's parameters.
// RUN: after 'mem2reg-rebalance<no-trees>' | FileCheck %s --check-prefix=CHAIN
// CHAIN: 4 terms, height 3, least height 2

// A variable that only feeds itself is dead too.
// CHECK-LABEL: function 'dead_variable':
// CHECK-NOT:   = add
// CHECK-LABEL: function 'main':

unsigned sum(unsigned a, unsigned b, unsigned c, unsigned d) {
  unsigned total = 0;
  total += a;
  total += b;
  total |= 0;
  total += c;
  unsigned unused = total * 3;
  return total + d;
}

unsigned dead_variable(unsigned n) {
  for (unsigned steps = 0; n > 9; n /= 2)
    steps += n;
  return n;
}

int main(void) { return sum(1, 20, 300, 4000) != 4321 || dead_variable(100) != 6; }
