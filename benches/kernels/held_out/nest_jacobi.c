// A Jacobi sweep over compressed sparse rows of unequal lengths, for four right-hand sides.
// race: f64 int -ffp-contract=off
// remark: not overlapped: its stores may overlap
#include <stddef.h>

enum { MAX_ROWS = 1024, LONGEST_ROW = 31, COLUMNS = 1024 };

struct csr {
  int rows;
  const int *row_start, *column;
  const double *value;
};

__attribute__((noinline)) void jacobi_sweep(const struct csr *off_diagonal, const double *diagonal,
                                            const double *b, const double *x, double *next) {
  for (int i = 0; i < off_diagonal->rows; i++) {
    double r = b[i];
    for (int k = off_diagonal->row_start[i]; k < off_diagonal->row_start[i + 1]; k++)
      r -= off_diagonal->value[k] * x[off_diagonal->column[k]];
    next[i] = r / diagonal[i];
  }
}

void kernel(const double *in, double *out, size_t n) {
  static int row_start[MAX_ROWS + 1], column[MAX_ROWS * LONGEST_ROW];
  if (row_start[MAX_ROWS] == 0) {
    unsigned seed = 1;
    for (int i = 0, k = 0; i < MAX_ROWS; i++) {
      seed = seed * 1664525 + 1013904223;
      int length = LONGEST_ROW - (int)(seed >> 28);
      for (int j = 0; j < length; j++)
        column[k++] = (i + 1 + j * (int)(1 + (seed >> 20 & 31))) % COLUMNS;
      row_start[i + 1] = k;
    }
  }
  int rows = n / 5 < MAX_ROWS ? (int)(n / 5) : MAX_ROWS;
  struct csr matrix = {rows, row_start, column, in + 3 * COLUMNS};
  for (int side = 0; side < 4; side++)
    jacobi_sweep(&matrix, in, in + COLUMNS + side, in + 2 * COLUMNS + side, out + side * rows);
}
