// Each lag's sum is a little shorter than the last.
// race: f32 int -ffp-contract=off
// remark: outer iterations
#include <stddef.h>

__attribute__((noinline)) void correlate(double *r, const float *x, int n, int lags) {
  for (int lag = 0; lag < lags; lag++) {
    double sum = 0;
    for (int i = lag; i < n; i++)
      sum += (double)x[i] * x[i - lag];
    r[lag] = sum;
  }
}

void kernel(const float *in, double *out, size_t n) { correlate(out, in, n, n / 64 + 1); }
