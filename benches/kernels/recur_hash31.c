// The string hash of Java and of many hash tables.
// race: bytes int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint8_t *in, uint32_t *out, size_t n) {
  uint32_t h = 0;
  for (size_t i = 0; i < n; i++)
    h = h * 31 + in[i];
  *out = h;
}
