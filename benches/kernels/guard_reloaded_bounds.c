// Deltas in a growable buffer, whose pointer and size any store of a byte might hit.
// race: bytes int
// remark: if no store reaches its bounds
#include <stddef.h>
#include <stdint.h>

struct buffer {
  uint8_t *bytes;
  size_t size;
};

__attribute__((noinline)) void undo_deltas(struct buffer *b) {
  for (size_t i = 1; i < b->size; i++)
    b->bytes[i] += b->bytes[i - 1];
}

void kernel(const uint8_t *in, uint8_t *out, size_t n) {
  __builtin_memcpy(out, in, n);
  undo_deltas(&(struct buffer){out, n});
}
