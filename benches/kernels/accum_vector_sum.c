// A sum over the compiler's vector types with one accumulator.
// race: f64 f64 -ffast-math
// remark: blocked loop
#include <stddef.h>

typedef double v4 __attribute__((vector_size(32)));

void kernel(const v4 *in, v4 *out, size_t n) {
  v4 sum = {0};
  for (size_t i = 0; i < n / 4; i++)
    sum += in[i];
  *out = sum;
}
