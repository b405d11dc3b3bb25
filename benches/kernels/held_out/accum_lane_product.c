// An order-independent fingerprint: a product in each lane of a vector, counting down.
// race: words int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef uint32_t u32x4 __attribute__((vector_size(16)));

void kernel(const uint32_t *words, uint32_t *fingerprint, size_t n) {
  u32x4 product = {1, 1, 1, 1};
  for (size_t block = n / 4; block-- > 0;) {
    u32x4 next;
    memcpy(&next, &words[4 * block], sizeof next);
    product = (next * 2 + 0x9e3779b9) * product;
  }
  memcpy(fingerprint, &product, sizeof product);
}
