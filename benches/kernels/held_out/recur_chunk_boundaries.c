// Counts the places where a rolling hash of the last sixteen bytes has its top bits clear.
// race: bytes int
// remark: blocked loop
// unless: 14/x86-64
#include <stddef.h>
#include <stdint.h>

static const uint32_t kBase = 16777619;
static const size_t kWindow = 16;

void kernel(const uint8_t *data, size_t *boundaries, size_t n) {
  uint32_t hash = 0, outgoing = 1;
  for (size_t i = 0; i < kWindow; ++i) {
    hash = hash * kBase + data[i];
    outgoing *= kBase;
  }
  size_t found = 0;
  for (size_t i = 0; i < n; ++i) {
    hash = hash * kBase + data[i + kWindow] - outgoing * data[i];
    if (hash >> 28 == 0)
      ++found;
  }
  *boundaries = found;
}
