// Linear prediction, with a switch that falls through from the order to the newest tap.
// race: words int -fwrapv
// remark: if its order is 4
#include <stddef.h>
#include <stdint.h>

#define TAP(k)                                                                                     \
  case k:                                                                                          \
    sum += taps[k - 1] * s[-k];                                                                    \
    __attribute__((fallthrough))

__attribute__((noinline)) void restore(const int32_t *residual, const int32_t *taps, unsigned order,
                                       int32_t *s, size_t n) {
  for (size_t i = 0; i < n; i++, s++) {
    int32_t sum = 0;
    switch (order) {
      TAP(12);
      TAP(11);
      TAP(10);
      TAP(9);
      TAP(8);
      TAP(7);
      TAP(6);
      TAP(5);
      TAP(4);
      TAP(3);
      TAP(2);
      TAP(1);
    default:
      *s = residual[i] + (sum >> 12);
    }
  }
}

void kernel(const int32_t *in, int32_t *out, size_t n) { restore(in + 12, in, 4, out + 12, n); }
