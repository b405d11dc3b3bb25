// A hash of a string that ends at a zero or at a space.
// race: words int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint8_t *in, uint32_t *out, size_t n) {
  uint8_t *text = (uint8_t *)(out + 4);
  __builtin_memset(text, 'a' + (in[0] & 15), n);
  text[n] = 0;
  uint32_t h = 7;
  for (uint8_t c; (c = *text++) && c != ' ';)
    h = h * 65599 + c;
  *out = h;
}
