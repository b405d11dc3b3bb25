// Hashes of one to eight bytes: a blocked loop must cost them next to nothing.
// race: bytes int
// remark: it is too short to gain
#include <stddef.h>
#include <stdint.h>

void kernel(const uint8_t *restrict in, uint32_t *restrict out, size_t n) {
  for (size_t key = 0; key < n; key++) {
    uint32_t h = 5381;
    for (size_t i = 0; i <= (in[key] & 7); i++)
      h = h * 33 + in[key + i];
    out[key] = h;
  }
}
