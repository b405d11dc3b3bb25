// Code that runs ahead of a prologue keeps only the usual registers, so no caller may expect more.
// SINCE: 22
// RUN: build() { %clang -O2 -S -emit-llvm -x c "$@" %S/../hosts/hash.h -o -; }
// RUN: build | FileCheck %s --check-prefix=USUAL
// RUN: for flags in -fsplit-stack -fxray-instrument "-pg -mfentry" -fpatchable-function-entry=5; do
// RUN:   build $flags | FileCheck %s --implicit-check-not=preserve_most
// RUN: done
// USUAL: call preserve_mostcc {{.*}} @hash.espalier
// CHECK: call {{.*}} @hash.espalier
