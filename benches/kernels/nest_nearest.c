// The nearest centre: independent distances feed one serial choice.
// race: f32 int -ffp-contract=off
// remark: outer iterations
// unless: 14/x86-64 14/x86-64-v3
#include <stddef.h>

__attribute__((noinline)) int nearest(const float *point, const float *centres, int count,
                                      int size) {
  int best = -1;
  float least = 1e30f;
  for (int c = 0; c < count; c++) {
    float distance = 0;
    for (int d = 0; d < size; d++) {
      float gap = point[d] - centres[c * size + d];
      distance += gap * gap;
    }
    if (distance < least)
      least = distance, best = c;
  }
  return best;
}

void kernel(const float *in, int *out, size_t n) {
  // The matrix must fit the input.
  n = n < 2048 ? n : 2048;
  *out = nearest(in, in + 4096, n / 32 + 2, n / 8 + 3);
}
