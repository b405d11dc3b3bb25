// SINCE: 20
// These hosts say that full LTO follows, so trees wait for the linker.
// RUN: %clang -O2 -flto -Rpass=rebalance-adds -Rpass-missed=rebalance-adds -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='6 terms'
// CHECK: blocked loop
// CHECK: left to the linker

// The machine code of a fat object does not wait.
// RUN: %clang -O2 -flto -ffat-lto-objects -Rpass=rebalance-adds -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FAT
// FAT: rebalanced add chain of 6 terms

#include "hash.h"
