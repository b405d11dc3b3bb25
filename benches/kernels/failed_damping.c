// A recurrence whose multiplier is above one, so that the guard fails.
// race: f32 f32 -ffast-math
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline)) void grow(const float *x, float *restrict y, size_t n, float rate) {
  float s = 0;
  for (size_t i = 0; i < n; i++)
    y[i] = s = rate * s + x[i];
}

void kernel(const float *in, float *out, size_t n) { grow(in, out, n, 1.00001f); }
