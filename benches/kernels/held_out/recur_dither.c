// Reduces 32-bit samples to 16 with noise from a 64-bit congruential generator.
// race: words int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>

static uint32_t next_random(uint64_t *state) {
  *state = 6364136223846793005ULL * *state + 1;
  return *state >> 48;
}

void kernel(const uint32_t *wide, uint16_t *narrow, size_t n) {
  uint64_t seed = wide[0];
  for (size_t left = n; left != 0; left--)
    *narrow++ = (*wide++ + next_random(&seed)) >> 16;
}
