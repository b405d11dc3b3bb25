// A polynomial hash modulo a prime.
// race: bytes int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint8_t *in, long long *out, size_t n) {
  long long h = 0;
  for (size_t i = 0; i < n; i++)
    h = (h * 257 + in[i]) % 1000000007;
  *out = h;
}
