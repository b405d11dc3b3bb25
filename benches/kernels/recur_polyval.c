// Evaluates a polynomial whose coefficients are in an array.
// race: f64 f64 -ffast-math
// remark: blocked loop
// unless: */aarch64
#include <stddef.h>

void kernel(const double *in, double *out, size_t n) {
  double x = 1 - in[0] / 64, p = 0;
  for (size_t i = n; i > 0; i--)
    p = p * x + in[i];
  *out = p;
}
