// A polynomial hash whose multiplier is spelled with shifts.
// race: bytes int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint8_t *in, uint32_t *out, size_t n) {
  uint32_t h = 0;
  for (const uint8_t *end = in + n; in != end; in++)
    h = *in + (h << 6) + (h << 16) - h;
  *out = h;
}
