// Loops that need an assumption give the original's results, whether that holds or not.
// SINCE: 15
// RUN: clang -O0 -ffp-contract=off -DNAME=plain -c %s -o %t.plain.o && clang -O1 -c %s -o %t.main.o
// RUN: for arch in x86-64 x86-64-v3; do
// RUN:   %clang -O2 -ffp-contract=off -march=$arch -DNAME=fast -Rpass=rebalance-adds -c %s -o %t.fast.o 2>&1 | FileCheck %s
// RUN:   clang %t.main.o %t.plain.o %t.fast.o -o %t; %t
// RUN: done
#include <stddef.h>
#include <stdint.h>

// Each loop touches at most `4 * n` bytes of each buffer.
typedef uint64_t Loop(const void *in, void *out, size_t n);
enum { LOOPS = 12 };

#ifdef NAME
#define APART static __attribute__((noinline))
#define LOOP(name, In, Out) static uint64_t name(In *in, Out *out, size_t n)
typedef uint32_t __attribute__((may_alias, aligned(1))) Word;
typedef float __attribute__((may_alias, aligned(1))) Real;
// The compiler cannot see through this.
static long unknown(volatile long value) { return value; }

// State and coefficients. They lie at the end of the input, where the output may reach.
// CHECK-DAG: assumptions.c:[[@LINE+1]]:{{.*}} blocked loop
APART void scan(Word *state, Word *x, Word *y, size_t n) { for (size_t i = 0; i < n; i++) y[i] = state[0] = state[0] * state[1] + x[i]; }
LOOP(cells, Word, Word) { if (n > 2) scan(in + n - 3, in, out, n); return 0; }
// CHECK-DAG: assumptions.c:[[@LINE+1]]:{{.*}} kept the loop's state in registers
APART void stir(Word *state, Word *x, Word *y, size_t n) { for (size_t i = 0; i < n; i++) { *state ^= (*state >> 3) + x[i]; y[i] = *state; } }
LOOP(not_linear, Word, Word) { if (n) stir(in + n - 1, in, out, n); return 0; }
// CHECK-DAG: assumptions.c:[[@LINE+1]]:{{.*}} kept the loop's state in registers
APART void follow(Real *state, uint8_t *x, Real *y, size_t n) { for (size_t i = 0; i < n; i++) { *state = *state * 0.9f + x[i]; y[i] = x[i]; } }
LOOP(strict, uint8_t, Real) { if (n) out[n / 2] = 1, follow(n & 1 ? out + n / 2 : &(float){1}, in, out, n); return 0; }

// A bound and a base pointer.
struct __attribute__((packed)) Buffer { size_t size; uint8_t *bytes; };
// CHECK-DAG: assumptions.c:[[@LINE+1]]:{{.*}} blocked loop{{.*}} if no store reaches its bounds
APART void undo(struct Buffer *b) { for (size_t i = 1; i < b->size; i++) b->bytes[i] += b->bytes[i - 1]; }
LOOP(bound, void, uint8_t) { undo(&(struct Buffer){4 * n, out}); return 0; }
LOOP(bound_is_hit, void, uint8_t) {
  if (n < 8 || 4 * n % 256 < 16) return 0;
  struct Buffer *b = (struct Buffer *)(out + 4 * n - sizeof *b);
  *b = (struct Buffer){4 * n, out};
  // The store to the bound's lowest byte is a zero, which ends the loop.
  uint8_t sum = 0;
  for (uint8_t *p = out; p <= (uint8_t *)b; p++) sum += *p;
  out[0] -= sum;
  undo(b);
  b->bytes = 0;
  return 0;
}

// A bounds check that fails at any point, or never.
// CHECK-DAG: assumptions.c:[[@LINE+1]]:{{.*}} blocked loop
APART size_t expand(Word *x, Word *y, Word *end, size_t n) { uint32_t s = 0; for (size_t i = 0; i < n; i++) { s = s * 5 + x[i]; if (y + 1 > end) return i + s; *y++ = s; } return -1; }
LOOP(checked, Word, Word) { return expand(in, out, (Word *)((char *)out + (n % 3 ? 4 * n - n % 41 : 4 * n)), n); }

// Run-time numbers, some of which have no version.
// CHECK-DAG: assumptions.c:[[@LINE+1]]:{{.*}} blocked loop{{.*}} if its distance is 3
APART void sub(uint8_t *x, uint8_t *y, int bytes, int n) { for (int i = bytes; i < n; i++) y[i] = x[i] + y[i - bytes]; }
LOOP(distance, uint8_t, uint8_t) { sub(in, out, unknown(n % 7), 4 * n); return 0; }
// The row before is in the same array, at another unknown distance.
// CHECK-DAG: assumptions.c:[[@LINE+1]]:{{.*}} if its distance is 3
APART void average(uint8_t *x, uint8_t *rows, int row, int bytes, long n) { uint8_t *y = rows + (row & 1) * n, *up = rows + (~row & 1) * n; for (long i = bytes; i < n; i++) y[i] = x[i] + ((up[i] + y[i - bytes]) >> 1); }
LOOP(rows, uint8_t, uint8_t) { average(in, out, n / 5, unknown(n % 5), 2 * n); return 0; }
// CHECK-DAG: assumptions.c:[[@LINE+1]]:{{.*}} blocked loop{{.*}} if its stride is 1
APART void mix(Word *x, Word *y, size_t stride, size_t n) { uint32_t h = 0; for (size_t i = 0; i < n; i++) y[i * stride] = h = h * 1000003 + x[i * stride]; }
LOOP(stride, Word, Word) { mix(in, out, unknown(n % 4), n / (n % 4 ? n % 4 : 1)); return 0; }
// CHECK-DAG: assumptions.c:[[@LINE+1]]:{{.*}} if its order is 2
APART void predict(Word *taps, Word *y, int order, long n) { for (long i = order; i < n; i++) { uint32_t sum = 0; for (int j = 0; j < order; j++) sum += taps[j] * y[i - 1 - j]; y[i] += sum >> 9; } }
LOOP(order, Word, Word) { predict(in, out, unknown(n % 14), n); return 0; }
#define TAP(k) case k: sum += taps[k - 1] * y[i - k]
// CHECK-DAG: assumptions.c:[[@LINE+1]]:{{.*}} if its order is 4
APART void enter(Word *taps, Word *y, int order, long n) { for (long i = order; i < n; i++) { uint32_t sum = 0; switch (order) { TAP(5); TAP(4); TAP(3); TAP(2); TAP(1); } y[i] += sum >> 9; } }
LOOP(cases, Word, Word) { enter(in, out, unknown(n % 7), n); return 0; }
// CHECK-DAG: assumptions.c:[[@LINE+1]]:{{.*}} if its order is 2
APART void frames(Word *last, Word *x, Word *y, size_t channels, size_t n) { for (size_t i = 0; i < n; i++) for (size_t c = 0; c < channels; c++) y[i * channels + c] = last[c] = (last[c] >> 1) + x[i * channels + c]; }
LOOP(channels, Word, Word) { if (n > 8) frames(in + n - 4, in, out, unknown(1 + n % 3), n / (1 + n % 3)); return 0; }

void *const NAME[LOOPS] = {cells, not_linear, strict, bound, bound_is_hit, checked, distance, rows, stride, order, cases, channels};
#else
#include "compare.h"
#endif
