// Deltas between pixels of a size that no version is for.
// race: bytes int
// remark: if its distance is 3
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline)) void undo_sub(uint8_t *row, size_t bytes, size_t pixel) {
  for (size_t i = pixel; i < bytes; i++)
    row[i] += row[i - pixel];
}

void kernel(const uint8_t *in, uint8_t *out, size_t n) {
  __builtin_memcpy(out, in, n + 7);
  undo_sub(out, n + 7, 7);
}
