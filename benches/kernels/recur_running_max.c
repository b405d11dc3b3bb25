// A running maximum.
// race: words int
// remark: blocked loop
// unless: 14/x86-64 14/x86-64-v3
#include <stddef.h>
#include <stdint.h>

void kernel(const int32_t *in, int32_t *out, size_t n) {
  int32_t m = in[0];
  for (size_t i = 0; i < n; i++) {
    if (in[i] > m)
      m = in[i];
    out[i] = m;
  }
}
