#include "job.h"

double dawsn(double), ellpe(double), ellpk(double), gamma(double), i0(double), k0(double);
double ndtr(double), ndtri(double), spence(double);
double expn(int, double), igam(double, double), incbet(double, double, double);

// Each function is taken away from its zeros, where a relative error would say nothing.
ENTRY(tabulate) {
  const double *points = job->input;
  size_t bytes = 0;
  for (size_t i = 0; i < job->count; i++) {
    double x = points[i];
    double values[] = {dawsn(8 * x), ellpe(x),       ellpk(x),       gamma(10 * x),
                       i0(16 * x),   k0(4 * x),      ndtr(4 * x),    ndtri(x / 4),
                       spence(x),    expn(2, 4 * x), igam(3, 6 * x), incbet(2.5, 4, x)};
    bytes = put(job, bytes, values, sizeof values);
  }
  return bytes;
}
