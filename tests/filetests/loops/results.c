// Blocked loops give the original's results for every trip count and every overlap of their
// buffers, and read nothing past a guard page at either end.
// RUN: clang -O0 -DNAME=plain -c %s -o %t.plain.o && clang -O1 -c %s -o %t.main.o
// RUN: case $(clang -dumpversion) in 14.*) host=OLD ;; *) host=NEW ;; esac
// RUN: for arch in x86-64 native; do \
// RUN:   %clang -O2 -march=$arch -DNAME=fast -Rpass=rebalance-adds -Rpass-missed=rebalance-adds -c %s -o %t.fast.o 2>&1 | FileCheck %s --check-prefixes=CHECK,$host; \
// RUN:   clang %t.main.o %t.plain.o %t.fast.o -o %t; %t; \
// RUN: done
#include <stdint.h>
#include <stddef.h>

// Each loop touches at most `4 * n` bytes of each buffer.
typedef uint64_t Loop(const void *in, void *out, size_t n);
enum { LOOPS = 18 };

#ifdef NAME
#define LOOP(name, In, Out) static uint64_t name(const In *in, Out *out, size_t n)
typedef uint32_t __attribute__((may_alias, aligned(1))) Word;
typedef int16_t __attribute__((may_alias, aligned(1))) Half;

// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(hash, uint8_t, void) { uint32_t h = 7; for (size_t i = 0; i < 4 * n; i++) h = h * 31 + in[i]; return h; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(down, Word, void) { uint32_t h = 1; while (n--) h = (h + in[n]) * 0x9e3779b1; return h; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(masked, Word, Word) { uint32_t s = -n; for (size_t i = 0; i < n; i++) out[i] = s = (s * 69069 + 1) & 0x7fffffff; return s; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(prefix, Word, Word) { uint32_t s = 0; for (size_t i = 0; i < n; i++) out[i] = s = s * 101 + in[i]; return s; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(recalled, Word, Word) { for (size_t i = 1; i < n; i++) out[i] = 77 * out[i - 1] - in[i]; return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(terminated, uint8_t, void) { uint64_t h = 0; if (n) for (; *in; in++) h = h * 1000003 + *in; return h; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(delimited, uint8_t, void) { uint64_t h = 0; if (n) for (; *in && *in != 131 && *in != 250; in++) h = h * 1000003 + *in; return h; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(adler, uint8_t, void) { uint32_t a = n, b = 65520; for (size_t i = 0; i < 4 * n; i++) a = (a + in[i]) % 65521, b = (b + a) % 65521; return b << 16 | a; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(unrolled, uint8_t, void) { uint32_t a = 1, b = 0; for (size_t i = 0; i + 4 <= 4 * n; i += 4) b += a += in[i], b += a += in[i + 1], b += a += in[i + 2], b += a += in[i + 3]; return (uint64_t)b << 32 | a; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(in_memory, uint8_t, Word) { if (n) for (size_t i = 0; i < 4 * n; i++) *out = *out * 131 + in[i]; return 0; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(leap, void, void) { uint64_t a = 0, b = 1; while (n--) { uint64_t c = 12345 * b + a; a = b, b = c; } return b; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(shorts, Half, Half) { int16_t a = -n, b = 9; for (size_t i = 0; i < 2 * n; i++) out[i] = b += a += in[i]; return a; }
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(cut_first, uint8_t, void) { uint32_t h = -n; for (size_t i = 0; i < 4 * n; i++) h = (h & 0xffffff) * 40503 + in[i]; return h; }
// A state of one bit, in which 1 is -1.
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(latch, Word, void) { _Bool seen = 0; uint32_t h = 0; for (size_t i = n; i--;) h = h * 1000003 + (seen |= in[i] % 64 > 61); return h; }
// LLVM 14 spells a maximum as a `select`.
// OLD-DAG: results.c:[[@LINE+2]]:{{.*}} not blocked: the back end might then branch on its data
// NEW-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(peak, uint8_t, uint8_t) { uint8_t m = 0; for (size_t i = 0; i < 4 * n; i++) out[i] = m = in[i] > m ? in[i] : m; return m; }
// To scalar evolution this counter always steps by three.
// OLD-DAG: results.c:[[@LINE+2]]:{{.*}} not blocked: the back end might then branch on its data
// NEW-DAG: results.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(last_step, uint8_t, void) { uint32_t h = 0, j = 0; for (n *= 4; n--;) h = h * 31 + *in++, j += n ? 3 : 2; return (uint64_t)j << 32 | h; }
// An exponent of 257 is not 1, though a coefficient of 257 would be.
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} not blocked: its recurrence is not linear
LOOP(power, uint8_t, void) { uint8_t x = n; for (size_t i = 0; i < 4 * n; i++) { uint8_t y = x * x; y *= y, y *= y, y *= y, y *= y, y *= y, y *= y, y *= y; x = y * x * (in[i] | 1); } return x; }
// Each iteration has its own callee.
static unsigned one(void) { return 1; }
static unsigned two(void) { return 2; }
__attribute__((weak)) unsigned (*table[])(void) = {one, two};
// CHECK-DAG: results.c:[[@LINE+1]]:{{.*}} not blocked: it has an instruction that must not be copied
LOOP(callees, uint8_t, void) { uint64_t h = 0; for (size_t i = 0; i < 4 * n; i++) h = (h * 31 + table[in[i] & 1]()) % 1000003; return h; }

void *const NAME[LOOPS] = {hash, down, masked, prefix, recalled, terminated, delimited, adler, unrolled, in_memory, leap, shorts, cut_first, latch, last_step, peak, power, callees};
#else
#include "compare.h"
#endif
