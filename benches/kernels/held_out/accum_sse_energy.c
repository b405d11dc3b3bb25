// A block's energy in SSE intrinsics, with a horizontal sum and a scalar tail.
// race: f32 f32 -ffast-math
// needs: __SSE2__
// remark: blocked loop
// unless: */aarch64
#include <emmintrin.h>
#include <stddef.h>

void kernel(const float *samples, float *energy, size_t count) {
  __m128 acc = _mm_setzero_ps();
  while (count >= 4) {
    __m128 v = _mm_loadu_ps(samples);
    acc = _mm_add_ps(_mm_mul_ps(v, v), acc);
    samples += 4;
    count -= 4;
  }
  acc = _mm_add_ps(acc, _mm_movehl_ps(acc, acc));
  float total = _mm_cvtss_f32(_mm_add_ss(acc, _mm_shuffle_ps(acc, acc, 1)));
  for (; count; count--, samples++)
    total += *samples * *samples;
  *energy = total;
}
