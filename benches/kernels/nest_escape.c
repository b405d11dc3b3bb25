// Each point iterates until it escapes, so the inner loops differ in length.
// race: f64 int -ffp-contract=off
// remark: outer iterations
#include <stddef.h>

void kernel(const double *in, int *out, size_t n) {
  double ci = in[0] * 0.5;
  for (size_t i = 0; i < n; i++) {
    double cr = -1.5 + i * (1.0 / 1024), zr = 0, zi = 0;
    int steps = 0;
    while (steps < 100 && zr * zr + zi * zi <= 4) {
      double t = zr * zr - zi * zi + cr;
      zi = 2 * zr * zi + ci, zr = t, steps++;
    }
    out[i] = steps;
  }
}
