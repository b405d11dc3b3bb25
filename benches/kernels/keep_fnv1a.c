// FNV-1a is not linear: nothing may change.
// race: bytes int
// remark: its recurrence is not linear
#include <stddef.h>
#include <stdint.h>

void kernel(const uint8_t *in, uint64_t *out, size_t n) {
  uint64_t h = 0xcbf29ce484222325;
  for (size_t i = 0; i < n; i++)
    h = (h ^ in[i]) * 0x100000001b3;
  *out = h;
}
