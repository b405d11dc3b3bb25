// A dense layer: each row's sum is one strict chain, and the rows are independent.
// race: f32 int -ffp-contract=off
// remark: outer iterations
#include <stddef.h>

__attribute__((noinline)) void layer(float *y, const float *w, const float *x, int rows, int cols) {
  for (int i = 0; i < rows; i++) {
    float sum = 0;
    for (int j = 0; j < cols; j++)
      sum += w[i * cols + j] * x[j];
    y[i] = sum;
  }
}

void kernel(const float *in, float *out, size_t n) {
  // The matrix must fit the input.
  n = n < 2048 ? n : 2048;
  layer(out, in + 4096, in, n / 42 + 2, n / 4 + 3);
}
