// Discounts cash flows from the last to the first, by division.
// race: f64 f64 -ffast-math
// remark: blocked loop
// unless: */aarch64
#include <stddef.h>

void kernel(const double *cash, double *value, size_t periods) {
  const double rate = cash[0] / 100;
  double npv = 0.0;
  for (long t = (long)periods - 1; t >= 0; --t)
    npv = (npv + cash[t]) / (1.0 + rate);
  *value = npv;
}
