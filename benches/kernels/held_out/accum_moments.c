// Two moments and the peak of a series that ends early at a missing value.
// race: f64 f64 -ffast-math
// remark: blocked loop
// unless: 14/x86-64
#include <stddef.h>

#define MISSING (-9999.0)

struct summary {
  double sum, sum_of_squares, peak, count;
};

void kernel(const double *readings, struct summary *result, size_t n) {
  struct summary s = {0};
  int i;
  for (i = 0; i < (int)n; ++i) {
    const double x = readings[i];
    if (x == MISSING)
      break;
    s.sum += x;
    s.sum_of_squares += x * x;
    if (x > s.peak)
      s.peak = x;
  }
  s.count = i;
  *result = s;
}
