// The power at one frequency, by Goertzel's second-order filter.
// race: f64 f64 -ffast-math
// remark: loop not blocked: feedback would magnify
// unless: */aarch64
#include <stddef.h>

void kernel(const double *signal, double *power, size_t n) {
  double coeff = 1.0 + signal[0]; // Twice the cosine of the frequency.
  double q0, q1 = 0, q2 = 0;
  for (size_t i = 0; i < n; i++) {
    q0 = coeff * q1 - q2 + signal[i];
    q2 = q1;
    q1 = q0;
  }
  *power = q1 * q1 + q2 * q2 - coeff * q1 * q2;
}
