// A decimal big integer divided by three. The remainder runs down the limbs.
// race: words int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint32_t *restrict in, uint32_t *restrict out, size_t n) {
  uint64_t rest = 0;
  for (size_t i = n; i-- > 0;) {
    uint64_t part = rest * 1000000000 + (in[i] >> 3);
    out[i] = part / 3;
    rest = part % 3;
  }
  out[n] = rest;
}
