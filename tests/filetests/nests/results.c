// Overlapped nests give the original's results for many sizes and every overlap of their buffers,
// and read nothing past a guard page at either end.
// RUN: clang -O1 -ffp-contract=off -DNAME=plain -c %s -o %t.plain.o && clang -O1 -c %s -o %t.main.o
// RUN: for arch in x86-64 native; do \
// RUN:   %clang -O2 -ffp-contract=off -march=$arch -DNAME=fast -Rpass=rebalance-adds -c %s -o %t.fast.o 2>&1 | FileCheck %s; \
// RUN:   clang %t.main.o %t.plain.o %t.fast.o -o %t; %t; \
// RUN: done
#include <stddef.h>
#include <stdint.h>

// Each nest touches at most `4 * n` bytes of each buffer.
typedef uint64_t Loop(const void *in, void *out, size_t n);
enum { LOOPS = 15 };

#ifdef NAME
#define NEST(name, In, Out) static uint64_t name(const In *in, Out *out, size_t n)
#define FOR(i, end) for (size_t i = 0; i < (end); i++)
typedef uint32_t __attribute__((may_alias, aligned(1))) Word;
typedef int16_t __attribute__((may_alias, aligned(1))) Half;

// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(windows, Half, Word) { FOR(i, n) { float s = 0; FOR(k, n) s = s * 0.5f + in[i + k]; out[i] = (int)s; } return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(backwards, Half, Word) { FOR(i, n) { float s = 0; FOR(k, n) s += in[n - 1 - i + k]; out[i] = (int)s; } return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(rows, uint8_t, Word) { size_t size = n / 4 + 4; FOR(r, 4 * n / size) { float s = 1; FOR(k, size) s = s * 0.75f + in[r * size + k]; out[r] = (int)s; } return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(shrinking, Half, Word) { FOR(i, n) { double s = 0; for (size_t k = i; k < 2 * n; k++) s += in[k] * (double)in[k - i]; out[i] = (int64_t)s; } return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(growing, Half, Word) { FOR(i, n) { float s = 3; FOR(k, i) s = s * 0.5f + in[i + k]; out[i] = (int)s; } return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(in_memory, Half, Word) { FOR(i, n) { out[i] = 0; FOR(k, n) out[i] = (out[i] ^ in[i + k]) * 16777619; } return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(in_turn, Half, Word) { FOR(i, n) { float m = 0, s = 0; FOR(k, n) m += in[i + k]; m /= n; FOR(k, n) s += (in[i + k] - m) * (in[i + k] - m); out[i] = (int64_t)s; } return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(third_level, uint8_t, Word) { FOR(i, n) { float s = 0; FOR(y, n / 60) FOR(x, n / 30) s = s * 0.5f + in[y * (n / 2) + x + i]; out[i] = (int)s; } return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(channels, Half, Half) { size_t count = 2 + n % 7; FOR(c, count) { float s = 0; FOR(i, 2 * n / count) out[i * count + c] = s = s * 0.25f + in[i * count + c] * 0.5f; } return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(leaves, Half, Word) { float total = 0; FOR(i, n) { float s = 0; FOR(k, n) s += in[i + k]; out[i] = (int)s; total += s; if (total < -1e6f) return i; } return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(scattered, Half, Word) { FOR(i, n) { float s = 0; FOR(k, n) s += in[i + k]; out[(uint32_t)(int)s % n] = i; } return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(wrapping, uint8_t, Word) { FOR(i, n < 64 ? 0 : n) { float s = 0; FOR(k, n / 2) s = s * 0.5f + in[(uint8_t)(i + k)]; out[i] = (int)s; } return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(converges, uint8_t, Word) { FOR(i, n) { float x = 1 + in[i]; int steps = 0; while (x * x > 2) x = x * 0.9f + 0.01f, steps++; out[i] = steps; } return 0; }
// The running total leaves by a bounds check, from the middle of an inner loop.
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} overlapped
NEST(checked, Half, void) { float total = 0; FOR(i, n) { float s = 0; FOR(k, n - i) { if (3 * i + k >= 2 * n) return (int64_t)total; s += in[3 * i + k]; } total += s; } return 0; }
// Each iteration reads what the last one wrote.
NEST(substitutes, Half, Half) { FOR(i, 2 * n) { float s = in[i]; FOR(k, i) s -= out[k] * 0.001f; out[i] = (int)s; } return 0; }

void *const NAME[LOOPS] = {windows, backwards, rows, shrinking, growing, in_memory, in_turn, third_level, channels, leaves, scattered, wrapping, converges, checked, substitutes};
#else
#define LENGTH_STEP (1 + n / 3)
#include "../loops/compare.h"
#endif
