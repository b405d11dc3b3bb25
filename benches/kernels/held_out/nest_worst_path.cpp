// Savings compounded along each simulated path, of which the poorest is picked.
// race: f32 int -ffp-contract=off
// remark: outer iterations
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>

struct Plan {
  double initial, deposit, drift, volatility;
};

struct Outcome {
  std::size_t path;
  double wealth;
};

[[gnu::noinline]] Outcome worst_path(const Plan &plan, std::span<const float> draws,
                                     std::size_t paths, std::size_t months) {
  Outcome worst{0, std::numeric_limits<double>::max()};
  for (std::size_t p = 0; p < paths; ++p) {
    const auto path = draws.subspan(p * months, months);
    const double wealth =
        std::accumulate(path.begin(), path.end(), plan.initial, [&](double balance, float draw) {
          return balance * (1 + plan.drift + plan.volatility * (draw - 0.5)) + plan.deposit;
        });
    if (wealth < worst.wealth)
      worst = {p, wealth};
  }
  return worst;
}

extern "C" void kernel(const float *in, Outcome *out, std::size_t n) {
  const std::size_t months = n / 17 + 1, paths = 8 * n / months;
  const Plan plan{1000.0 * in[0], 100.0 * in[1], in[2] / 100.0, in[3] / 2.0};
  *out = worst_path(plan, {in + 4, paths * months}, paths, months);
}
