// Lehmer's generator, modulo a prime.
// race: words int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint32_t *in, uint32_t *out, size_t n) {
  uint32_t x = in[0] % 2147483647;
  for (size_t i = 0; i < n; i++)
    out[i] = x = (uint64_t)x * 48271 % 2147483647;
}
