// clang and clang++ at every level. Where nothing is to be done, the object file is the same.
// RUN: for driver in "clang -x c" "clang++ -x c++"; do
// RUN:   for level in -O0 -Os -Oz; do
// RUN:     $driver $level -c %s -o %t.without
// RUN:     $driver $level -c %s -o %t.with -fpass-plugin=%plugin
// RUN:     cmp %t.without %t.with
// RUN:   done
// RUN:   for level in -O2 -O3; do
// RUN:     $driver $level %s -o %t -fpass-plugin=%plugin -Rpass=rebalance-adds 2>&1 \
// RUN:       | FileCheck %s --check-prefixes=LOOP,TREE
// RUN:     %t
// RUN:   done
// -O1 unrolls no loops, and marks them so.
// RUN:   $driver -O1 %s -o %t -fpass-plugin=%plugin -Rpass=rebalance-adds 2>&1 \
// RUN:     | FileCheck %s --check-prefix=TREE --implicit-check-not='blocked loop'
// RUN:   %t
// RUN: done

// LOOP-DAG: hash.h:{{.*}} blocked loop
// TREE-DAG: hash.h:{{.*}} rebalanced add chain of 6 terms

#include "hash.h"
#include "check.h"
