// A bank of Goertzel detectors, with their state in members, over 16-bit samples.
// race: bytes int -ffp-contract=off
// remark: outer iterations
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

class Goertzel {
public:
  void tune(float coefficient) {
    coefficient_ = coefficient;
    s1_ = s2_ = 0;
  }

  void operator()(float sample) {
    const float s = sample + coefficient_ * s1_ - s2_;
    s2_ = s1_;
    s1_ = s;
  }

  float power() const { return s1_ * s1_ + s2_ * s2_ - coefficient_ * s1_ * s2_; }

private:
  float coefficient_ = 0, s1_ = 0, s2_ = 0;
};

[[gnu::noinline]] void feed(std::span<Goertzel> bank, std::span<const std::int16_t> pcm) {
  for (auto &detector : bank)
    for (const auto sample : pcm)
      detector(sample / 32768.0f);
}

extern "C" void kernel(const std::int16_t *in, float *out, std::size_t n) {
  std::array<Goertzel, 19> detectors;
  float coefficient = 1.9f;
  for (auto &detector : detectors)
    detector.tune(coefficient -= 0.11f);
  feed(detectors, {in, n});
  std::transform(detectors.begin(), detectors.end(), out,
                 [](const Goertzel &d) { return d.power(); });
}
