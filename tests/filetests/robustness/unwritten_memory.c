// MemorySanitizer still sees results that come from unwritten memory.
// SINCE: 22
// RUN: %clang -O2 -march=native -fsanitize=memory %s -o %t
// RUN: setarch -R %t
#include <sanitizer/msan_interface.h>
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) void prefix(unsigned *restrict y, const unsigned *restrict x, int n) {
  unsigned s = 0;
  for (int i = 0; i < n; i++) y[i] = s += x[i];
}
__attribute__((noinline)) unsigned hash(const unsigned *seed, const unsigned char *p, int n) {
  unsigned h = *seed;
  for (int i = 0; i < n; i++) h = h * 31 + p[i];
  return h;
}
__attribute__((noinline)) void lcg(unsigned *restrict y, const unsigned *restrict seed, int n) {
  unsigned s = *seed;
  for (int i = 0; i < n; i++) y[i] = s = s * 1664525 + 1013904223;
}
volatile int n = 1024;
int main(void) {
  unsigned *volatile x = malloc(4096), *y = calloc(1024, 4), *z = calloc(1024, 4); // x is never written
  prefix(y, x, n);
  lcg(z, x, n);
  int scan = __msan_test_shadow(y, 4096) < 0, seed = __msan_test_shadow(z, 4096) < 0;
  printf("missed: prefix sum %d, generator's seed %d\n", scan, seed);
  return scan | seed;
}
