// The largest 64-bit value, where the vectoriser is off and each step is a conditional move.
// race: words int -fwrapv -fno-tree-vectorize -fno-tree-slp-vectorize
// remark: not blocked
#include <stddef.h>
#include <stdint.h>

void kernel(const int64_t *in, int64_t *out, size_t n) {
  int64_t best = INT64_MIN;
  for (size_t i = 0; i < n; i++)
    best = in[i] > best ? in[i] : best;
  *out = best;
}
