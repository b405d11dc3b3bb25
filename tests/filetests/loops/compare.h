// The program that compares each of `LOOPS` loops in two builds, for every trip count and every
// overlap of their buffers, with a guard page at either end.
#include <stdio.h>
#include <sys/mman.h>

// A nest takes too long to run at every length.
#ifndef LENGTH_STEP
#define LENGTH_STEP 1
#endif

extern Loop *const plain[LOOPS], *const fast[LOOPS];
enum { PAGE = 1 << 16, LONGEST = 300 };

// Runs a loop on fresh bytes, and returns a digest of its result and of all that it wrote.
static uint64_t digest(Loop *loop, uint8_t *page, long in, long out, size_t n) {
  long low = in < out ? in : out, high = (in < out ? out : in) + 4 * n;
  for (long i = low; i < high; i++) page[i] = 1 + (i * i + n) % 251;
  if (n) page[in + 4 * n - 1] = 0;
  uint64_t sum = loop(page + in, page + out, n);
  for (long i = low; i < high; i++) sum = (sum ^ page[i]) * 1099511628211;
  return sum;
}

int main(void) {
  uint8_t *page = (uint8_t *)mmap(0, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + PAGE;
  mprotect(page, PAGE, PROT_READ | PROT_WRITE);
  static const long gaps[] = {0, 1, 3, 4, 8, 28, 32, 60, 64, 124, 128, 256, 4 * LONGEST};
  for (int which = 0; which < LOOPS; which++)
    for (size_t n = 0; n <= LONGEST; n += LENGTH_STEP)
      for (size_t g = 0; g < sizeof gaps / sizeof *gaps; g++) {
        long gap = gaps[g], end = PAGE - 4 * n;
        long places[][2] = {{0, gap}, {gap, 0}, {end, end - gap}, {end - gap, end}};
        for (int p = 0; p < 4; p++) {
          long in = places[p][0], out = places[p][1];
          if (digest(plain[which], page, in, out, n) != digest(fast[which], page, in, out, n))
            return printf("loop %d differs: n = %zu, in = %ld, out = %ld\n", which, n, in, out), 1;
        }
      }
}
