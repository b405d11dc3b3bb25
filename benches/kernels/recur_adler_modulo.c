// Adler-32 as its definition reads, with a remainder at every step.
// race: bytes int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint8_t *in, uint32_t *out, size_t n) {
  uint32_t a = 1, b = 0;
  for (size_t i = 0; i < n; i++) {
    a = (a + in[i]) % 65521;
    b = (b + a) % 65521;
  }
  *out = b << 16 | a;
}
