// One step of back substitution in the style of BLAS: strides are arguments, and terms subtract.
// race: f32 f32 -ffast-math
// remark: the loop vectoriser can do it
#include <stddef.h>

__attribute__((noinline)) float residual(int n, float b, const float *a, int inca, const float *x,
                                         int incx) {
  int ia = 0, ix = 0;
  for (int k = 1; k <= n; k++) {
    b -= a[ia] * x[ix];
    ia += inca;
    ix += incx;
  }
  return b;
}

void kernel(const float *in, float *out, size_t n) {
  *out = residual((int)n, -in[0], in, in[1] > 0 ? 3 : 1, in + 1, in[2] > 0 ? 2 : 1);
}
