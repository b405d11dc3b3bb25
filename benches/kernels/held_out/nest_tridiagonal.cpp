// A tridiagonal solve down and back up each column of a grid, through a matrix view.
// race: f64 int -ffp-contract=off
// remark: not overlapped: its stores may overlap
#include <cstddef>
#include <span>

template <typename T> class Grid {
public:
  Grid(T *data, int rows, int cols) : data_(data), rows_(rows), cols_(cols) {}
  T &operator()(int i, int j) const { return data_[i * cols_ + j]; }
  int rows() const { return rows_; }
  int cols() const { return cols_; }

private:
  T *data_;
  int rows_, cols_;
};

// The matrix is the same for every column, and is already factored.
struct Factors {
  std::span<const double> lower, upper, inverse_pivot;
};

[[gnu::noinline]] void solve_columns(const Factors &lu, const Grid<const double> &rhs,
                                     Grid<double> &u) {
  const int last = u.rows() - 1;
  for (int j = 0; j < u.cols(); ++j) {
    u(0, j) = rhs(0, j) * lu.inverse_pivot[0];
    for (int i = 1; i <= last; ++i)
      u(i, j) = (rhs(i, j) - lu.lower[i] * u(i - 1, j)) * lu.inverse_pivot[i];
    for (int i = last - 1; i >= 0; --i)
      u(i, j) -= lu.upper[i] * u(i + 1, j);
  }
}

extern "C" void kernel(const double *in, double *out, std::size_t n) {
  const std::size_t rows = n / 16 + 1, cols = 3 * n / rows;
  const Factors lu{{in, rows}, {in + rows, rows}, {in + 2 * rows, rows}};
  Grid<double> u(out, static_cast<int>(rows), static_cast<int>(cols));
  solve_columns(lu, {in + 3 * rows, u.rows(), u.cols()}, u);
}
