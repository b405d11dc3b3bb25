// A second-order filter over arrays, as in a textbook.
// race: f64 f64 -ffast-math
// remark: loop not blocked: feedback would magnify
// unless: */aarch64
#include <stddef.h>
#include <stdint.h>

void kernel(const double *x, double *y, size_t n) {
  const double *a = x + 5000, *b = x + 5003;
  for (size_t i = 2; i < n; i++)
    y[i] = b[0] * x[i] + b[1] * x[i - 1] + b[2] * x[i - 2] - a[1] * y[i - 1] - a[2] * y[i - 2];
}
