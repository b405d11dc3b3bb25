// The rebalancer's parameters and remarks, through clang and through opt.
// RUN: %clang -O2 -Rpass=rebalance-adds -c %s -o %t.o 2>&1 | FileCheck %s --check-prefixes=TREE,LOOP
// RUN: ESPALIER_OPTIONS=no-loops %clang -O2 -Rpass=rebalance-adds -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TREE --implicit-check-not='blocked loop'
// RUN: ESPALIER_OPTIONS='rebalance-adds<no-trees>' %clang -O2 -Rpass=rebalance-adds -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOOP --implicit-check-not=rebalanced
// RUN: ESPALIER_OPTIONS='loops;max-growth=5' %clang -O2 -Rpass-missed=rebalance-adds -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=GROWTH
// GROWTH: loop not blocked: the code would grow too much

// RUN: %clang -O2 -fsave-optimization-record -foptimization-record-passes=rebalance-adds -c %s -o %t.o
// RUN: FileCheck %s --check-prefix=RECORD < %t.opt.yaml
// RECORD-DAG: !Passed
// RECORD-DAG: CyclesBefore: '4'
// RECORD-DAG: CyclesAfter: '3'
// RECORD-DAG: !Missed
// RECORD-DAG: Reason: needs -ffast-math

// RUN: RUST_LOG=info %clang -O2 -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=LOG
// LOG: sum: rebalanced add chain

// RUN: ESPALIER_OPTIONS=lops not %clang -O2 -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not %opt -passes='rebalance-adds<lops>' -disable-output < /dev/null 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: unknown parameter 'lops'; valid parameters: trees, no-trees, loops, no-loops, nests, no-nests, dispatch, no-dispatch, max-growth=N
// UNKNOWN-NOT: Stack dump
// RUN: not %opt -passes='rebalance-adds<max-growth=x>' -disable-output < /dev/null 2>&1 | FileCheck %s --check-prefix=MALFORMED
// MALFORMED: parameter 'max-growth' needs a whole number

// TREE-DAG: .c:[[@LINE+1]]:{{.*}} rebalanced add chain of 5 terms: 4 -> 3 cycles
int sum(int a, int b, int c, int d, int e) { return a + b + c + d + e; }

float strict(float a, float b, float c, float d) { return a + b + c + d; }

unsigned hash(const unsigned char *text, long n) {
  unsigned h = 0;
  // LOOP-DAG: .c:[[@LINE+1]]:{{.*}} blocked loop by {{[0-9]+}} iterations{{.*}} cycles an iteration
  for (long i = 0; i < n; i++)
    h = h * 31 + text[i];
  return h;
}
