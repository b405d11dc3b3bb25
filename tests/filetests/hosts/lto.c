// SINCE: 15
// RUN: compile() {
// RUN:   %clang -O2 -g "$@" -c -x c %S/hash.h -o %t.hash.o 2>&1
// RUN:   %clang -O2 -g "$@" -c %s -o %t.main.o 2>&1
// RUN: }
// RUN: link() { clang -O2 -fuse-ld=lld "$@" %t.hash.o %t.main.o -o %t 2>&1; }
// RUN: remarks=(-Rpass=rebalance-adds -Rpass-missed=rebalance-adds)

// ThinLTO leaves everything to the linker, and says so.
// RUN: compile -flto=thin "${remarks[@]}" \
// RUN:   | FileCheck %s --check-prefix=LEFT --implicit-check-not=blocked --implicit-check-not=rebalanced
// RUN: RUST_LOG=info link -flto=thin -Wl,--load-pass-plugin=%plugin | FileCheck %s --check-prefixes=LOOP,TREE
// RUN: %t
// RUN: RUST_LOG=info link -flto=thin | count 0
// RUN: %t

// Full LTO unrolls loops before it links, so they are blocked then.
// RUN: RUST_LOG=info compile -flto >%t.log
// RUN: RUST_LOG=info link -flto -Wl,--load-pass-plugin=%plugin >>%t.log
// RUN: FileCheck %s --check-prefixes=LOOP,TREE <%t.log
// RUN: %t
// RUN: link -flto
// RUN: %t

// LEFT: hash.h:{{.*}} left to the linker, which needs the plugin too: {{.*}}--load-pass-plugin=
// LOOP-DAG: hash: blocked loop
// TREE-DAG: sum: rebalanced add chain of 6 terms

#include "check.h"
