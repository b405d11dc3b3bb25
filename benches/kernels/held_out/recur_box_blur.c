// One row of a box blur: a sliding sum, scaled and stored at each pixel.
// race: bytes int
// remark: rebalanced add chain
// unless: 14/*
#include <stddef.h>

void kernel(const unsigned char *src, unsigned char *dst, size_t n) {
  int width = (int)n;
  int diameter = 3 + 2 * (src[0] & 7);
  int scale = 65536 / diameter;
  int sum = 0, x;

  for (x = 0; x < diameter; x++)
    sum += src[x];
  for (x = 0; x < width; x++) {
    dst[x] = (sum * scale) >> 16;
    sum -= src[x];
    sum += src[x + diameter];
  }
}
