// A product of eight factors that all depend on the last product.
// race: words int
// remark: rebalanced mul chain of 8 terms
#include <stddef.h>
#include <stdint.h>

void kernel(const uint64_t *in, uint64_t *out, size_t n) {
  uint64_t x = 3;
  for (size_t i = 0; i < n; i++) {
    uint64_t y = x & ~1ull;
    const uint64_t *p = in + i;
    x = (y ^ p[0]) * (y ^ p[1]) * (y ^ p[2]) * (y ^ p[3]) * (y ^ p[4]) * (y ^ p[5]) * (y ^ p[6]) *
        (y ^ p[7]);
  }
  *out = x;
}
