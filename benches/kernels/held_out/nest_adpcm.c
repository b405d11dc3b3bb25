// IMA ADPCM blocks, each with its own header, decoded by walking pointers.
// race: bytes int
// remark: not overlapped
#include <stddef.h>
#include <stdint.h>

static const int8_t index_table[8] = {-1, -1, -1, -1, 2, 4, 6, 8};

static const int16_t step_table[89] = {
    7,     8,     9,     10,    11,    12,    13,    14,    16,    17,    19,   21,    23,
    25,    28,    31,    34,    37,    41,    45,    50,    55,    60,    66,   73,    80,
    88,    97,    107,   118,   130,   143,   157,   173,   190,   209,   230,  253,   279,
    307,   337,   371,   408,   449,   494,   544,   598,   658,   724,   796,  876,   963,
    1060,  1166,  1282,  1411,  1552,  1707,  1878,  2066,  2272,  2499,  2749, 3024,  3327,
    3660,  4026,  4428,  4871,  5358,  5894,  6484,  7132,  7845,  8630,  9493, 10442, 11487,
    12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767};

static inline int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }

static inline int16_t expand(unsigned nibble, int *predictor, int *index) {
  int diff = ((2 * (int)(nibble & 7) + 1) * step_table[*index]) >> 3;
  *predictor = clamp(nibble & 8 ? *predictor - diff : *predictor + diff, -32768, 32767);
  *index = clamp(*index + index_table[nibble & 7], 0, 88);
  return (int16_t)*predictor;
}

__attribute__((noinline)) void decode_blocks(const uint8_t *src, int16_t *dst, unsigned blocks,
                                             unsigned block_bytes) {
  while (blocks--) {
    int predictor = (int16_t)(src[0] | src[1] << 8);
    int index = clamp(src[2], 0, 88);
    src += 4;
    for (unsigned left = block_bytes - 4; left > 0; left--) {
      uint8_t byte = *src++;
      *dst++ = expand(byte & 15, &predictor, &index);
      *dst++ = expand(byte >> 4, &predictor, &index);
    }
  }
}

void kernel(const uint8_t *in, int16_t *out, size_t n) {
  unsigned block_bytes = (unsigned)(n / 8) + 4;
  decode_blocks(in, out, (unsigned)(3 * n / block_bytes), block_bytes);
}
