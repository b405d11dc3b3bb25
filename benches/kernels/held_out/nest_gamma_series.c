// The series of the incomplete gamma function, summed until each point converges.
// race: f64 int -ffp-contract=off
// remark: outer iterations
// unless: 14/x86-64
#include <stddef.h>

__attribute__((noinline)) void gamma_series(double a, const double *x, double scale, double *result,
                                            int points, int max_terms) {
  for (int i = 0; i < points; i++) {
    double z = scale * x[i];
    double ap = a, term = 1.0 / a, sum = term;
    for (int k = 0; k < max_terms; k++) {
      ap += 1.0;
      term *= z / ap;
      sum += term;
      if (term < sum * 1e-15)
        break;
    }
    result[i] = sum;
  }
}

void kernel(const double *in, double *out, size_t n) {
  gamma_series(16 * in[0], in + 1, 16, out, (int)(n / 2), (int)(n / 8));
}
