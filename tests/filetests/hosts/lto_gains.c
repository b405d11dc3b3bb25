// On every host a ThinLTO build gains, even where lld loads no plugins.
// RUN: case $(ld.lld --help) in *load-pass-plugin*) linker=(-Wl,--load-pass-plugin=%plugin) ;; esac
// RUN: RUST_LOG=info %clang -O2 -flto=thin -fuse-ld=lld "${linker[@]}" %s -o %t 2>&1 | FileCheck %s
// RUN: %t
// CHECK: hash: blocked loop

#include "hash.h"
#include "check.h"
