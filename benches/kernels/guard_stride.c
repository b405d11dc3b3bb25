// A hash of every so many words, which is mostly called on all of them.
// race: words int
// remark: if its stride is 1
// unless: 14/x86-64
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline)) void mix(const uint32_t *x, uint32_t *y, size_t n, size_t stride) {
  uint32_t h = 0;
  for (size_t i = 0; i < n; i++)
    y[i * stride] = h = h * 1000003 + x[i * stride];
}

void kernel(const uint32_t *in, uint32_t *out, size_t n) { mix(in, out, n, 1); }
