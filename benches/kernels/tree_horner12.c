// Fixed-point iteration of a degree-12 polynomial in Horner form.
// race: f64 f64 -ffast-math
// remark: rebalanced polynomial of degree 12
#include <stddef.h>

static double poly(double x) {
  double p = 2.1e-9;
  p = p * x + 2.5e-8, p = p * x + 2.8e-7, p = p * x + 2.8e-6, p = p * x + 2.5e-5;
  p = p * x + 2.0e-4, p = p * x + 1.4e-3, p = p * x + 8.3e-3, p = p * x + 4.2e-2;
  p = p * x + 0.17, p = p * x + 0.11, p = p * x + 0.13;
  return p * x;
}

void kernel(const double *in, double *out, size_t n) {
  double x = 0.5;
  for (size_t i = 0; i < n; i++)
    x = poly(x) + in[i];
  *out = x;
}
