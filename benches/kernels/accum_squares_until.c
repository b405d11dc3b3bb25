// A sum of squares that stops at a sentinel.
// race: f64 f64 -ffast-math
// remark: blocked loop
#include <stddef.h>

void kernel(const double *in, double *out, size_t n) {
  double sum = 0;
  for (size_t i = 0; i < n && in[i] >= 0; i++)
    sum += in[i] * in[i];
  *out = sum;
}
