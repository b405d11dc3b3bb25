// Fills a buffer from a linear congruential generator.
// race: words int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint32_t *in, uint32_t *out, size_t n) {
  uint32_t state = in[0];
  for (size_t i = 0; i < n; i++)
    out[i] = state = state * 1664525 + 1013904223;
}
