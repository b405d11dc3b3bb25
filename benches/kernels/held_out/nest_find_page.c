// A search for the page with a given Murmur hash, whose loop is unrolled by hand.
// race: words int
// remark: not overlapped: it may end early
#include <stddef.h>
#include <stdint.h>

#define ROTL(x, r) ((x) << (r) | (x) >> (32 - (r)))

static inline uint32_t mix(uint32_t h, uint32_t k) {
  k *= 0xcc9e2d51;
  h ^= ROTL(k, 15) * 0x1b873593;
  return ROTL(h, 13) * 5 + 0xe6546b64;
}

static inline uint32_t hash_page(const uint32_t *p, size_t words) {
  uint32_t h = 0x9747b28c;
  for (; words >= 4; words -= 4, p += 4) {
    h = mix(h, p[0]);
    h = mix(h, p[1]);
    h = mix(h, p[2]);
    h = mix(h, p[3]);
  }
  while (words--)
    h = mix(h, *p++);
  h = (h ^ h >> 16) * 0x85ebca6b;
  h = (h ^ h >> 13) * 0xc2b2ae35;
  return h ^ h >> 16;
}

__attribute__((noinline)) long find_page(const uint32_t *pages, long count, size_t words,
                                         uint32_t wanted) {
  for (long i = 0; i < count; i++)
    if (hash_page(pages + i * words, words) == wanted)
      return i;
  return -1;
}

void kernel(const uint32_t *in, long *out, size_t n) {
  size_t words = n / 15 + 1;
  long count = (long)(8 * n / words);
  // Some lengths look for a page beyond the last.
  size_t target = n % 5 == 0 ? (size_t)count : (size_t)count * 7 / 8;
  *out = find_page(in, count, words, hash_page(in + target * words, words));
}
