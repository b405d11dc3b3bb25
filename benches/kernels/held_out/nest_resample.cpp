// A polyphase resampler, where each output is an inner product with the taps of its phase.
// race: f32 int -ffp-contract=off
// remark: outer iterations
#include <cstddef>
#include <numeric>
#include <span>

class Resampler {
public:
  Resampler(std::span<const float> bank, unsigned up, unsigned down)
      : bank_(bank), taps_(bank.size() / up), up_(up), down_(down) {}

  [[gnu::noinline]] void process(std::span<const float> input, std::span<float> output) {
    auto window = input.begin();
    for (float &y : output) {
      const auto filter = bank_.subspan(phase_ * taps_, taps_);
      y = std::inner_product(filter.begin(), filter.end(), window, 0.0f);
      phase_ += down_;
      window += phase_ / up_;
      phase_ %= up_;
    }
  }

private:
  std::span<const float> bank_;
  std::size_t taps_;
  unsigned up_, down_, phase_ = 0;
};

extern "C" void kernel(const float *in, float *out, std::size_t n) {
  const unsigned up = 160, down = 147;
  const std::size_t taps = n / 32 + 1;
  Resampler resampler({in, up * taps}, up, down);
  resampler.process({in + up * taps, n / 2 + taps}, {out, n / 2});
}
