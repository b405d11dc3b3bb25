// A weak two-part signature of each block of a file: the inner loop of a nest, over signed bytes.
// race: bytes int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

#define BLOCK_SIZE 700
#define MIN(a, b) ((a) < (b) ? (a) : (b))

void kernel(const signed char *file, uint32_t *signatures, size_t size) {
  for (size_t offset = 0; offset < size; offset += BLOCK_SIZE) {
    size_t len = MIN(size - offset, BLOCK_SIZE);
    uint32_t low = 0, high = 0;
    for (size_t j = 0; j < len; j++) {
      high += low;
      low += file[offset + j] + 31;
    }
    *signatures++ = (low & 0xffff) | (high << 16);
  }
}
