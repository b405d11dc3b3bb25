// A filter whose length is known only at run time.
// race: f32 int -ffp-contract=off
// remark: outer iterations
#include <stddef.h>

__attribute__((noinline)) void convolve(float *y, const float *x, size_t n, const float *taps,
                                        size_t count) {
  for (size_t i = 0; i < n; i++) {
    float sum = 0;
    for (size_t k = 0; k < count; k++)
      sum += taps[k] * x[i + k];
    y[i] = sum;
  }
}

void kernel(const float *in, float *out, size_t n) { convolve(out, in + 1024, n, in, n / 32 + 3); }
