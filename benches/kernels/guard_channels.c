// Interleaved deltas, with the last sample of each channel in an array.
// race: words int
// remark: if its order is 2
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline)) void decode(const uint32_t *deltas, uint32_t *out, size_t frames,
                                      size_t channels, uint32_t *last) {
  for (size_t i = 0; i < frames; i++)
    for (size_t c = 0; c < channels; c++)
      out[i * channels + c] = last[c] = (last[c] >> 1) + deltas[i * channels + c];
}

void kernel(const uint32_t *in, uint32_t *out, size_t n) {
  decode(in, out, n, 2, (uint32_t[]){1, 2});
}
