// The back end turns this sum into its sum-of-absolute-differences instruction.
// race: bytes int
// remark: the loop vectoriser can do it
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void kernel(const uint8_t *in, uint32_t *out, size_t n) {
  uint32_t sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += abs(in[i] - in[i + 4096]);
  *out = sum;
}
