// By their types the two stores miss each other, but `memcpy` reads what either wrote.
// RUN: %clang -O2 %s -o %t && %t
#include <stdlib.h>
#include <string.h>

enum { N = 1000, ONE = 0x3f800000 };

#define LOOP(name, next)                                                                           \
  __attribute__((weak)) void name(unsigned *y, float *same, unsigned *restrict out, long n) {      \
    for (long i = 1; i < n; i++) {                                                                 \
      unsigned last;                                                                               \
      memcpy(&last, y + i - 1, sizeof last);                                                       \
      out[i] = y[i] = next;                                                                        \
      same[i] = 1.0f;                                                                              \
    }                                                                                              \
  }

LOOP(linear, last * 12345 + 7)
LOOP(tree, last * last + out[i + 1] + out[i + 2] + out[i + 3] + out[i + 4] + 7)

int main(void) {
  static unsigned first[N], second[N + 4];
  void *memory = calloc(N, 4);
  linear(memory, memory, first, N);
  tree(memory, memory, second, N);
  return first[N / 2] != ONE * 12345u + 7 || second[N / 2] != 1u * ONE * ONE + 7;
}
