// A product in a loop with an early exit, which vectorisers leave alone.
// race: words int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint64_t *in, uint64_t *out, size_t n) {
  uint64_t product = 1;
  for (size_t i = 0; i < n && in[i] != 0; i++)
    product *= in[i];
  *out = product;
}
