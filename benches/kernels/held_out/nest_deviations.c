// The mean and then the variance of float rows, in doubles, passed to a callback.
// race: f32 int -ffp-contract=off
// remark: not overlapped: it has a call
#include <stddef.h>

enum { MAX_SERIES = 61 };

typedef void report_fn(void *context, size_t row, double mean, double variance);

__attribute__((noinline)) void summarise(const float *const *rows, size_t nrows, size_t ncols,
                                         report_fn *report, void *context) {
  for (size_t r = 0; r < nrows; r++) {
    const float *row = rows[r];
    double mean = 0;
    for (size_t c = 0; c < ncols; c++)
      mean += row[c];
    mean /= ncols;
    double squares = 0;
    for (size_t c = 0; c < ncols; c++)
      squares += (row[c] - mean) * (row[c] - mean);
    report(context, r, mean, squares / (ncols - 1));
  }
}

static void record(void *context, size_t row, double mean, double variance) {
  double *table = context;
  table[2 * row] = mean;
  table[2 * row + 1] = variance;
}

void kernel(const float *in, double *out, size_t n) {
  size_t nrows = n / 8 < MAX_SERIES ? n / 8 : MAX_SERIES, ncols = n / 8 + 2;
  const float *rows[MAX_SERIES];
  for (size_t r = 0; r < nrows; r++)
    rows[r] = in + (r * 7 % MAX_SERIES) * ncols;
  summarise(rows, nrows, ncols, record, out);
}
