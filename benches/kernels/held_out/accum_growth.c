// Compounds a series of returns, and gives up at a total loss.
// race: f64 f64 -ffast-math
// remark: a regrouped float product could drift
#include <stddef.h>

static double compound(const double *first, const double *last) {
  double growth = 1.0;
  for (const double *quote = first; quote != last; ++quote) {
    double rate = (*quote - 0.5) / 8;
    if (rate <= -1.0)
      return 0.0;
    growth *= 1.0 + rate;
  }
  return growth;
}

void kernel(const double *in, double *out, size_t n) { *out = compound(in, in + n); }
