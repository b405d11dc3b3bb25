// Linear prediction as lossless audio decoders do it: the newest sample arrives last.
// race: words int -fwrapv
// remark: rebalanced add chain of 8 terms
#include <stddef.h>
#include <stdint.h>

void kernel(const int32_t *restrict in, int32_t *restrict out, size_t n) {
  int32_t c0 = in[0], c1 = in[1], c2 = in[2], c3 = in[3], c4 = in[4], c5 = in[5], c6 = in[6],
          c7 = in[7];
  for (size_t i = 8; i < n + 8; i++) {
    int32_t sum = c0 * out[i - 1] + c1 * out[i - 2] + c2 * out[i - 3] + c3 * out[i - 4] +
                  c4 * out[i - 5] + c5 * out[i - 6] + c6 * out[i - 7] + c7 * out[i - 8];
    out[i] = in[i] + (sum >> 12);
  }
}
