// A 16-bit check word as firmware keeps it: add, then multiply, and truncate each time.
// race: bytes int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

void kernel(const uint8_t *frame, uint16_t *check, size_t length) {
  uint16_t word = 0xFFFFU;
  for (uint32_t index = 0U; index < (uint32_t)length; index++) {
    word = (uint16_t)(word + frame[index]);
    word = (uint16_t)(word * 251U);
  }
  *check = (uint16_t)~word;
}
