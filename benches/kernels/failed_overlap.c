// Running sums whose output starts a few words past their input, so that the guard fails.
// race: words int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline)) void sums(const uint32_t *x, uint32_t *y, size_t n) {
  uint32_t sum = 1;
  for (size_t i = 0; i < n; i++)
    y[i] = sum += x[i];
}

void kernel(const uint32_t *in, uint32_t *out, size_t n) { sums(out, out + 7, n), *out = *in; }
