// A hash that its author unrolled by four, with a switch for the tail.
// race: bytes int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

#define STEP (h = 131 * h + *p++)

void kernel(const uint8_t *p, uint32_t *out, size_t n) {
  uint32_t h = (uint32_t)n;
  for (; n > 3; n -= 4) {
    STEP;
    STEP;
    STEP;
    STEP;
  }
  switch (n) {
  case 3:
    STEP;
    __attribute__((fallthrough));
  case 2:
    STEP;
    __attribute__((fallthrough));
  case 1:
    STEP;
  }
  *out = h & 0x7fffffff;
}
