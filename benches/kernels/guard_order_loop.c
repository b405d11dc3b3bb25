// Linear prediction, with an inner loop over an order that is known only at run time.
// race: words int -fwrapv
// remark: if its order is 8
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline)) void restore(const int32_t *residual, const int32_t *taps, int order,
                                       int32_t *samples, size_t n) {
  for (ptrdiff_t i = 0; i < (ptrdiff_t)n; i++) {
    int32_t sum = 0;
    for (int j = 0; j < order; j++)
      sum += taps[j] * samples[i - 1 - j];
    samples[i] = residual[i] + (sum >> 12);
  }
}

void kernel(const int32_t *in, int32_t *out, size_t n) { restore(in + 8, in, 8, out + 8, n); }
