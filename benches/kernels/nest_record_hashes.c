// FNV-1a is not linear, but each record has a hash of its own.
// race: bytes int
// remark: outer iterations
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline)) void hash_all(uint64_t *hashes, const uint8_t *data, size_t count,
                                        size_t size) {
  for (size_t r = 0; r < count; r++) {
    uint64_t h = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++)
      h = (h ^ data[r * size + i]) * 0x100000001b3;
    hashes[r] = h;
  }
}

void kernel(const uint8_t *in, uint64_t *out, size_t n) {
  hash_all(out, in, n / 64 + 2, n / 4 + 3);
}
