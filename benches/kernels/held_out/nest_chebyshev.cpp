// A function object that sums a Chebyshev series by Clenshaw's rule, mapped over points.
// race: f64 int -ffp-contract=off
// remark: outer iterations
#include <algorithm>
#include <cstddef>
#include <span>

class Chebyshev {
public:
  Chebyshev(std::span<const double> coefficients, double low, double high)
      : c_(coefficients), low_(low), high_(high) {}

  double operator()(double x) const {
    const double t = (2 * x - low_ - high_) / (high_ - low_);
    double b1 = 0, b2 = 0;
    for (std::size_t k = c_.size() - 1; k > 0; --k) {
      const double b0 = 2 * t * b1 - b2 + c_[k];
      b2 = b1;
      b1 = b0;
    }
    return t * b1 - b2 + c_.front() / 2;
  }

private:
  std::span<const double> c_;
  double low_, high_;
};

[[gnu::noinline]] void tabulate(const Chebyshev &f, std::span<const double> xs,
                                std::span<double> ys) {
  std::transform(xs.begin(), xs.end(), ys.begin(), f);
}

extern "C" void kernel(const double *in, double *out, std::size_t n) {
  const std::size_t terms = n / 64 + 1;
  tabulate(Chebyshev({in, terms}, 0.25, 0.75), {in + terms, n / 2}, {out, n / 2});
}
