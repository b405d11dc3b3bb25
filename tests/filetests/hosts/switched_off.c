// RUN: for driver in "clang -x c" "clang++ -x c++"; do
// RUN:   $driver -O2 -fpass-plugin=%plugin -Rpass=rebalance-adds -Rpass-missed=rebalance-adds \
// RUN:     -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not='blocked loop'
// RUN: done

// The function is as it would be without the plugin, in opt too.
// RUN: clang -O2 -DALONE -c %s -o %t.without
// RUN: %clang -O2 -DALONE -c %s -o %t.with
// RUN: cmp %t.without %t.with
// RUN: clang -O2 -fno-unroll-loops -DALONE -S -emit-llvm %s -o %t.ll
// RUN: opt -load-pass-plugin=%plugin -passes=rebalance-adds -pass-remarks-missed=rebalance-adds \
// RUN:   -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=OPT
// OPT: function annotated espalier-off

#define HASH(name)                                                                                 \
  unsigned name(const unsigned char *text, unsigned long n) {                                      \
    unsigned h = 0;                                                                                \
    for (unsigned long i = 0; i < n; i++)                                                          \
      h = h * 31 + text[i];                                                                        \
    return h;                                                                                      \
  }

// CHECK-DAG: switched_off.c:[[@LINE+1]]:{{.*}} function annotated espalier-off
__attribute__((annotate("other"), annotate("espalier-off"))) HASH(off)

#ifndef ALONE
// CHECK-DAG: switched_off.c:[[@LINE+1]]:{{.*}} blocked loop
__attribute__((annotate("espalier-offset"))) HASH(otherwise_annotated)

// CHECK-DAG: switched_off.c:[[@LINE+1]]:{{.*}} blocked loop
HASH(in_a_table)
struct entry {
  unsigned (*function)(const unsigned char *, unsigned long);
  const char *name;
} table = {in_a_table, "espalier-off"};
#endif

// The spelling that Rust has too.
// CHECK-DAG: switched_off.c:[[@LINE+1]]:{{.*}} function annotated espalier-off
__attribute__((section(".text.espalier_off"))) HASH(in_a_section)
