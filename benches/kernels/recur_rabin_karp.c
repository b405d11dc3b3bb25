// A 64-bit polynomial hash whose base is known only at run time.
// race: words int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint64_t *in, uint64_t *out, size_t n) {
  uint64_t base = in[0], h = 0;
  for (size_t i = 0; i < n; i++)
    h = h * base + in[i];
  *out = h;
}
