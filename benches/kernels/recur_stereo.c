// Two interleaved one-pole filters, in place.
// race: f32 f32 -ffast-math
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const float *in, float *out, size_t n) {
  float l = 0, r = 0, k = in[0];
  for (size_t i = 0; i + 1 < n; i += 2) {
    l += k * (in[i] - l);
    r += k * (in[i + 1] - r);
    out[i] = l;
    out[i + 1] = r;
  }
}
