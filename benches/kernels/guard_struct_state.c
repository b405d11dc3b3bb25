// A biquad in transposed form, its coefficients and state in a struct.
// race: f32 f32 -ffast-math
// remark: blocked loop
#include <stddef.h>

struct section {
  float b0, b1, b2, a1, a2, z1, z2;
};

__attribute__((noinline)) void run(struct section *f, const float *x, float *y, size_t n) {
  for (size_t i = 0; i < n; i++) {
    float dry = x[i], wet = f->b0 * dry + f->z1;
    f->z1 = f->b1 * dry - f->a1 * wet + f->z2;
    f->z2 = f->b2 * dry - f->a2 * wet;
    y[i] = wet;
  }
}

void kernel(const float *in, float *out, size_t n) {
  struct section low_pass = {0.0675f, 0.135f, 0.0675f, -1.143f, 0.413f, in[0], 0};
  run(&low_pass, in, out, n);
}
