// A power series summed from its low end: a running power feeds the sum.
// race: f32 f32 -ffast-math
// remark: loop not blocked: it takes differences
#include <stddef.h>

void kernel(const float *coeff, float *result, size_t terms) {
  float x = 1.0f - coeff[0] * 0.001f;
  float total = 0.0f, xn = 1.0f;
  for (unsigned k = 0; k != terms; ++k, xn *= x)
    total = total + xn * coeff[k];
  *result = total;
}
