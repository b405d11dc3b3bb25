// Throughput-bound: a tree would only trade fused multiply-adds for more instructions.
// race: f32 f32 -ffast-math
// remark: the code is throughput-bound
#include <stddef.h>

void kernel(const float *restrict in, float *restrict out, size_t n) {
  for (size_t i = 0; i < n; i++) {
    float sum = 0;
    for (size_t tap = 0; tap < 16; tap++)
      sum += in[4096 + tap] * in[i + tap];
    out[i] = sum;
  }
}
