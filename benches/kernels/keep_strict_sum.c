// Without fast-math the order of a float sum is the user's; the bits must match.
// race: f64 int
// remark: loop not blocked: needs -ffast-math
#include <stddef.h>

void kernel(const double *in, double *out, size_t n) {
  double sum = 0;
  for (size_t i = 0; i < n; i++)
    sum = sum + in[i] + in[i + 1] + in[i + 2] + in[i + 3];
  *out = sum;
}
