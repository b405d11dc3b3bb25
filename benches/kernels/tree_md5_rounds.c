// MD5-shaped rounds: one late operand, three early ones and a constant.
// race: words int
// remark: rebalanced add chain of 4 terms
#include <stddef.h>
#include <stdint.h>

#define ROUND(w, x, y, z, word, salt, by)                                                          \
  w += (x ^ y ^ z) + word + salt, w = x + (w << by | w >> (32 - by))

void kernel(const uint32_t *in, uint32_t *out, size_t n) {
  uint32_t p = 1, q = 2, r = 3, s = 4;
  for (size_t i = 0; i + 4 <= n; i += 4) {
    ROUND(p, q, r, s, in[i], 0x1badcafe, 5);
    ROUND(s, p, q, r, in[i + 1], 0x2468ace1, 9);
    ROUND(r, s, p, q, in[i + 2], 0x0fedcba9, 14);
    ROUND(q, r, s, p, in[i + 3], 0x31415927, 21);
  }
  out[0] = p, out[1] = q, out[2] = r, out[3] = s;
}
