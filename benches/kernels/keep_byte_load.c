// The back end turns this or-chain into one load and a byte swap.
// race: bytes int
// remark: the back end makes fewer instructions
#include <stddef.h>
#include <stdint.h>

void kernel(const uint8_t *in, uint64_t *out, size_t n) {
  uint64_t x = 0;
  for (size_t i = 0; i < n; i++) {
    const uint8_t *p = in + (x & 1023);
    x = i + ((uint64_t)p[0] << 56 | (uint64_t)p[1] << 48 | (uint64_t)p[2] << 40 |
             (uint64_t)p[3] << 32 | (uint64_t)p[4] << 24 | (uint64_t)p[5] << 16 |
             (uint64_t)p[6] << 8 | p[7]);
  }
  *out = x;
}
