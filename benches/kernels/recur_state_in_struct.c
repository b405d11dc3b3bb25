// A hash whose state lives behind a pointer.
// race: bytes int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint8_t *in, uint32_t *out, size_t n) {
  while (n--) {
    out[0] = out[0] * 33 + *in++;
    out[1] += out[0];
  }
}
