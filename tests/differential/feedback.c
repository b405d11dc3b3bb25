// Two float loops that magnify rounding when `out` overlaps `a`: one linear, and one chaotic.
// REGROUPED changes only their rounding. STALE loads ahead of a store, as a loop would whose
// overlap guard was missing.
#include "runner/kernel.h"

#ifdef REGROUPED
#define SUM(a, b, c, d) ((a) + ((b) + ((c) + (d))))
#else
#define SUM(a, b, c, d) ((a) + (b) + (c) + (d))
#endif

#ifdef STALE
#define STORE_THEN_LOAD(store, load) load, store
#else
#define STORE_THEN_LOAD(store, load) store, load
#endif

static void linear(void *pa, void *b, void *po, void *given, void *results, uint64_t *words, long n,
                   long limit) {
  float *a = pa, *out = po, s = 1, x;
  for (long i = 0; i < n; i++) {
    STORE_THEN_LOAD(out[2 * i] = s, x = a[i + 1]);
    float near = SUM(a[i], x, a[i + 2], a[i + 3]);
    s = SUM(s, a[i] - 0.3f, -near, -SUM(a[i + 4], a[i + 5], a[i + 6], a[i + 7]));
  }
  *(float *)results = s;
}

static void chaotic(void *pa, void *b, void *po, void *given, void *results, uint64_t *words,
                    long n, long limit) {
  float *a = pa, *out = po, s = 0.6f, x;
  for (long i = 0; i < n; i++) {
    STORE_THEN_LOAD(out[i] = s, x = a[i]);
    s = SUM(1.9f * x, -1.9f * x * x, 2 * x, -2 * x * x);
  }
  *(float *)results = s;
}

enum { TRAITS = MAY_OVERLAP | REGROUPS | NO_NANS | NO_INFINITIES };

// The runner draws other lengths and overlaps for each row.
const struct Kernel kernels[] = {
    [0 ... 99] = {linear, FLOATS, {4, 1, 7}, {4, 1, 0}, {4, 2, 0}, TRAITS},
    [100 ... 199] = {chaotic, FLOATS, {4, 1, 0}, {4, 1, 0}, {4, 1, 0}, TRAITS},
};
const int kernel_count = 200;
