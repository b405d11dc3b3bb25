// 16-bit deltas through unaligned byte pointers, with a bounds check on each store.
// race: bytes int
// remark: blocked loop
#include <stddef.h>
#include <stdint.h>
#include <string.h>

__attribute__((noinline)) int expand(const char *from, size_t size, char *to, size_t room) {
  const char *stop = from + size, *limit = to + room;
  uint16_t running = 0, step;
  while (from < stop) {
    memcpy(&step, from, sizeof step);
    running += step;
    if (to + sizeof running > limit)
      return -1;
    memcpy(to, &running, sizeof running);
    from += sizeof step, to += sizeof running;
  }
  return 0;
}

void kernel(const char *in, char *out, size_t n) { out[2 * n] = expand(in, 2 * n, out, 2 * n); }
