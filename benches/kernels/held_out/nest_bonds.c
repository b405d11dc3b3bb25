// Bond prices as series of discounted coupons, with a running total for the book.
// race: f64 int -ffp-contract=off
// remark: outer iterations
#include <stddef.h>

__attribute__((noinline)) double value_book(const double *coupon, const double *yield,
                                            const double *holding, double *price, size_t bonds,
                                            unsigned periods) {
  double total = 0.0;
  for (size_t b = 0; b < bonds; b++) {
    double per_period = 1.0 / (1.0 + yield[b] / 12.0);
    double discount = 1.0, pv = 0.0;
    for (unsigned t = 1; t <= periods; t++) {
      discount *= per_period;
      pv += coupon[b] / 12.0 * discount;
    }
    price[b] = 100.0 * (pv + discount);
    total += holding[b] * price[b];
  }
  return total;
}

void kernel(const double *in, double *out, size_t n) {
  size_t bonds = n / 4;
  out[0] = value_book(in, in + bonds, in + 2 * bonds, out + 1, bonds, (unsigned)(n / 17));
}
