// Decodes zigzag deltas into 16-bit samples, each from the one stored before it.
// The buffers may overlap.
// race: bytes int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

static inline int unzigzag(unsigned code) { return (int)(code >> 1) ^ -(int)(code & 1); }

void kernel(const uint16_t *codes, int16_t *samples, size_t n) {
  if (n == 0)
    return;
  samples[0] = (int16_t)codes[0];
  for (size_t i = 1; i < n; i++)
    samples[i] = (int16_t)(samples[i - 1] + unzigzag(codes[i]));
}
