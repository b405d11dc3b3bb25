// Loops share no fast path if they differ in anything, even what LLVM's comparison overlooks.
// SINCE: 15
// RUN: %clang -O2 -fno-vectorize -S -emit-llvm %s -o - | opt -passes=verify -S | FileCheck %s
#define SEEK(name, T) T name(const long *in, long n, T *keys, T key, unsigned long *out) { \
  unsigned long h = 0; T k = 0; \
  for (long i = 0; i < n && (k = keys[i]) != key; i++) h = (h * 1000003 + in[i]) * 77777 + 3; \
  *out = h; return k; }
#define SCAN(name, store) void name(const unsigned *in, unsigned *restrict out, long n) { \
  unsigned h = 0; for (long i = 0; i < n; i++) h = h * 1000003 + in[i], store; }
typedef void *Pointer;

// CHECK: call {{.*}} @pointers.espalier
SEEK(pointers, Pointer)
// CHECK: call {{.*}} @integers.espalier
SEEK(integers, long)
// CHECK: call {{.*}} @streaming.espalier
SCAN(streaming, __builtin_nontemporal_store(h, &out[i]))
// CHECK: call {{.*}} @plain.espalier
SCAN(plain, out[i] = h)
