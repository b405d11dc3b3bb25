// A row times a column whose pitch is known only at run time.
// race: f64 f64 -ffast-math
// remark: the loop vectoriser can do it
#include <stddef.h>

void kernel(const double *in, double *out, size_t n) {
  size_t pitch = in[0] > 0 ? 2 : 3;
  double sum = 0;
  for (size_t i = 0; i < n / 2; i++)
    sum += in[i] * in[1024 + i * pitch];
  *out = sum;
}
