// One strict second-order filter for each channel of interleaved audio, with its state in a struct.
// race: f32 int -ffp-contract=off
// remark: outer iterations
#include <stddef.h>

typedef struct {
  float b0, b1, b2, a1, a2, z1[16], z2[16];
} Filter;

__attribute__((noinline)) void filter(Filter *f, float *y, const float *x, size_t frames,
                                      int channels) {
  float b0 = f->b0, b1 = f->b1, b2 = f->b2, a1 = f->a1, a2 = f->a2;
  for (int c = 0; c < channels; c++) {
    float z1 = f->z1[c], z2 = f->z2[c];
    for (size_t i = 0; i < frames; i++) {
      float in = x[i * channels + c], out = b0 * in + z1;
      z1 = b1 * in - a1 * out + z2;
      z2 = b2 * in - a2 * out;
      y[i * channels + c] = out;
    }
    f->z1[c] = z1, f->z2[c] = z2;
  }
}

void kernel(const float *in, float *out, size_t n) {
  // The frames must fit the output.
  n = n < 2048 ? n : 2048;
  Filter f = {in[0], in[1], in[2], -in[3], in[4], {0}, {0}};
  filter(&f, out, in, n, 2 + n / 512);
}
