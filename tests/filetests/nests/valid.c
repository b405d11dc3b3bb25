// The new code is valid in shapes that reach its corners, in its own function and in its caller.
// RUN: for target in x86_64-linux-gnu aarch64-linux-gnu; do
// RUN:   %clang -O2 -ffp-contract=off --target=$target -Rpass=rebalance-adds -c %s -o %t.o 2>&1 | FileCheck %s
// RUN:   clang -O2 -ffp-contract=off --target=$target -fno-unroll-loops -fno-vectorize -S -emit-llvm %s -o - | sed 's/llvm.loop.unroll.disable/unused/' > %t.ll
// RUN:   %opt -passes='rebalance-adds,verify' -disable-output %t.ll
// RUN:   %opt -passes='function(rebalance-adds),verify' -pass-remarks=rebalance-adds -disable-output %t.ll 2>&1 | grep overlapped
// RUN:   %clang -O2 -ffp-contract=off --target=$target -S -emit-llvm %s -o - | opt -passes=verify -disable-output
// RUN: done
#define FOR(i, end) for (long i = 0; i < (end); i++)

// The original's loop is timed with the trees that it would get.
// CHECK-DAG: valid.c:[[@LINE+1]]:{{.*}} overlapped
void tree(const unsigned *a, const unsigned *b, unsigned *restrict out, long m, long n, unsigned k) { FOR(i, m) { unsigned s = 0; FOR(j, n) s = (s * 33) ^ a[i + j] ^ b[j] ^ k; out[i] = s; } }

// An exit takes one of the outer loop's phis.
// CHECK-DAG: valid.c:[[@LINE+1]]:{{.*}} overlapped
float checked(const float *a, unsigned long length, long pitch, long m, long n) { float total = 0; FOR(i, m) { float s = 0; FOR(j, n - i) { if (i * pitch + j >= length) return total; s += a[i * pitch + j]; } total += s; } return -total; }

// CHECK-DAG: valid.c:[[@LINE+1]]:{{.*}} overlapped
long finds(const float *a, const float *b, long m, long n) { FOR(i, m) { float s = 0; FOR(j, n) s += a[i + j] * b[j]; if (s > 0) return i; } return -1; }

// Both layouts test the number of lanes, which also chooses between them.
// CHECK-DAG: valid.c:[[@LINE+1]]:{{.*}} overlapped
float columns(const short *a, const float *b, int m, int frame) { float total = 0; FOR(i, m) { float s = 0; FOR(j, 64) s += (a[j * frame + i] - b[j]) * (a[j * frame + i] - b[j]); total += s; } return total; }
