// The inner loop of the Fletcher and Adler checksums: two coupled sums.
// race: bytes int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint8_t *in, uint32_t *out, size_t n) {
  uint32_t a = 1, b = 0;
  for (size_t i = 0; i < n; i++)
    a += in[i], b += a;
  *out = (b % 65521) << 16 | a % 65521;
}
