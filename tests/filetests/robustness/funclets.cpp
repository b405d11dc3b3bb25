// A rebalanced loop in a Windows exception handler survives code generation.
// RUN: %clang -O2 --target=x86_64-windows-msvc -fno-unroll-loops -Rpass=rebalance-adds -S %s \
// RUN:   -o %t 2>&1 | grep 'rebalanced add chain'
// RUN: FileCheck %s < %t

// CHECK-LABEL: "?catch$
// CHECK: shrl $3

void may_throw();

unsigned mix(unsigned state, const unsigned *data, int n) {
  try {
    may_throw();
  } catch (...) {
    for (int i = 0; i < n; i++)
      state = (state >> 3) + data[i] + data[i + n] + data[2 * i];
  }
  return state;
}
