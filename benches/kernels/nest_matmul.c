// The schoolbook matrix product, accumulating in memory.
// race: f64 int -ffp-contract=off
// remark: outer iterations
#include <stddef.h>

__attribute__((noinline)) void product(double *c, const double *a, const double *b, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i * n + j] = 0;
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
}

void kernel(const double *in, double *out, size_t n) { // The matrix must fit the input.
  n = n < 2048 ? n : 2048;
  product(out, in, in + 8192, n / 25 + 2);
}
