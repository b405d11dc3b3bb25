// A square filter with float weights over an 8-bit image, rounded and clamped.
// race: bytes int -ffp-contract=off
// remark: outer iterations
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline)) void filter2d(const uint8_t *src, int src_stride, uint8_t *dst, int width,
                                        int height, const float *weights, int size) {
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      float acc = 0.0f;
      for (int ky = 0; ky < size; ky++)
        for (int kx = 0; kx < size; kx++)
          acc += weights[ky * size + kx] * src[(y + ky) * src_stride + x + kx];
      int value = (int)(acc + 0.5f);
      dst[y * width + x] = value > 255 ? 255 : (uint8_t)value;
    }
  }
}

void kernel(const uint8_t *in, uint8_t *out, size_t n) {
  int size = 3 + 2 * (int)(n % 3);
  float weights[7 * 7];
  for (int i = 0; i < size * size; i++)
    weights[i] = (float)(in[i] + 1) / (float)(128 * size * size);
  int width = (int)(n / 16);
  filter2d(in + 64, width + size - 1, out, width, n < 256 ? (int)(n / 16) : 16, weights, size);
}
