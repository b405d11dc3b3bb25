// A fourth-order Fletcher checksum of 32-bit words, kept in an array.
// race: words int
// remark: blocked loop
// unless: 14/x86-64 */aarch64
#include <stddef.h>
#include <stdint.h>

enum { ORDER = 4 };

void kernel(const uint32_t *block, uint64_t *checksum, size_t words) {
  uint64_t sums[ORDER] = {0};
  for (const uint32_t *w = block; w < block + words; w++) {
    sums[0] += *w;
    for (int k = 1; k < ORDER; k++)
      sums[k] += sums[k - 1];
  }
  for (int k = 0; k < ORDER; k++)
    checksum[k] = sums[k];
}
