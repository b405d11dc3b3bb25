// Running totals, as in delta decoding.
// race: words int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint32_t *restrict in, uint32_t *restrict out, size_t n) {
  uint32_t sum = 0;
  for (size_t i = 0; i < n; i++)
    out[i] = sum += in[i];
}
