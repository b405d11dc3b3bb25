// Cuts the input into series of the argument's length, and sums each.
#include "job.h"

double polevl(double x, const double *coefficients, int degree);
double chbevl(double x, const double *coefficients, int terms);

static size_t sum_each(const struct job *job, double (*sum)(double, const double *, int), double x,
                       int n) {
  const double *coefficients = job->input;
  double *sums = job->output;
  size_t series = job->count / job->argument;
  for (size_t i = 0; i < series; i++)
    sums[i] = sum(x, coefficients + i * job->argument, n);
  return series * sizeof *sums;
}

ENTRY(power_series) { return sum_each(job, polevl, 0.9, job->argument - 1); }

// Above 2 every Chebyshev term is positive, so the sum does not cancel.
ENTRY(chebyshev_series) { return sum_each(job, chbevl, 2.01, job->argument); }
