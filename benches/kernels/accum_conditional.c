// A sum of some elements, up to a sentinel.
// race: f64 f64 -ffast-math
// remark: blocked loop
// unless: 14/x86-64 19/*
#include <stddef.h>
#include <stdint.h>

void kernel(const double *in, double *out, size_t n) {
  double s = 0, lo = 9;
  for (size_t i = 0; i < n; i++) {
    if (in[i] < 0)
      break;
    if (in[i] > 0.5)
      s += in[i];
    lo = in[i] < lo ? in[i] : lo;
  }
  out[0] = s, out[1] = lo;
}
