// PNG's Sub filter in place, with the pixel's size known only at run time.
// race: bytes int
// remark: if its distance is 3
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline)) void undo_sub(uint8_t *row, size_t bytes, size_t pixel) {
  for (size_t i = pixel; i < bytes; i++)
    row[i] += row[i - pixel];
}

void kernel(const uint8_t *in, uint8_t *out, size_t n) {
  __builtin_memcpy(out, in, 3 * n);
  undo_sub(out, 3 * n, 3);
}
