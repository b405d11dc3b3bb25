// An exponential moving average that keeps every value.
// race: f32 f32 -ffast-math
// remark: blocked loop
#include <stddef.h>

void kernel(const float *restrict in, float *restrict out, size_t n) {
  float alpha = in[0], y = 0;
  for (size_t i = 0; i < n; i++)
    out[i] = y += alpha * (in[i] - y);
}
