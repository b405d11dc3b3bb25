// The lower triangle of a covariance matrix, summed in place from one observation a row.
// race: f64 int -ffp-contract=off
// remark: outer iterations
#include <stddef.h>

__attribute__((noinline)) void covariance(const double *data, const double *mean, double *cov,
                                          int nobs, int nvar) {
  for (int i = 0; i < nvar; i++) {
    for (int j = 0; j <= i; j++) {
      cov[i * nvar + j] = 0.0;
      for (int k = 0; k < nobs; k++)
        cov[i * nvar + j] += (data[k * nvar + i] - mean[i]) * (data[k * nvar + j] - mean[j]);
      cov[i * nvar + j] /= nobs - 1;
    }
  }
}

void kernel(const double *in, double *out, size_t n) {
  int nvar = n < 640 ? (int)(n / 16) : 40;
  covariance(in + nvar, in, out, (int)(n / 24) + 2, nvar);
}
