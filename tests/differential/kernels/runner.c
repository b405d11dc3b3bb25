// Calls each generated kernel at many lengths, on arrays that touch unmapped pages, and prints a
// line for each call: a hash of all that it could write, or for floats a sum and its tolerance.
#include "runner.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 1 << 16, ROOM = 4 * PAGE, CALLS = 24, SMALL = 256, FARTHEST_OVERLAP = 70 };

/// A call on floats has this many trials, and may stray `MARGIN` times as far as they do in all.
enum { TRIALS = 4, MARGIN = 3 };

static uint64_t state;

static uint64_t draw(void) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state ^ state >> 29;
}

static long below(long bound) { return (long)(draw() >> 33) % bound; }

static char *between_guards(void) {
  char *pages = mmap(0, ROOM + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages + PAGE, ROOM, PROT_READ | PROT_WRITE))
    abort();
  return pages + PAGE;
}

/// The relative error that regrouping may cause in a loop that does not magnify it.
static double rounding(enum Kind kind) { return kind == FLOATS ? 2e-5 : 1e-12; }

/// Floats lie from `low` to `low + range`; each `trial` but 0 nudges them, in directions of its
/// own. Integers are at times mostly zeros or mostly ones, without which a long `or`, `and` or
/// product would forget its terms.
static void fill(char *start, long bytes, enum Kind kind, double low, double range, int trial) {
  long texture = below(4), step = kind == FLOATS ? 4 : 8;
  for (long at = 0; at < bytes; at += step) {
    uint64_t word = draw(), rare = (uint64_t)(below(8) == 0) << below(64);
    double wide = low + range * (double)(word >> 11) * 0x1p-53;
    if (trial)
      wide *= word >> trial & 1 ? 1 + rounding(kind) : 1 - rounding(kind);
    float narrow = (float)wide;
    word = texture == 0 ? rare : texture == 1 ? ~rare : word;
    void *value = kind == FLOATS ? (void *)&narrow : kind == DOUBLES ? (void *)&wide : &word;
    memcpy(start + at, value, bytes - at < step ? bytes - at : step);
  }
}

struct Digest {
  uint64_t hash;
  double sum, size;
};

static void absorb(struct Digest *digest, const char *start, long bytes, enum Kind kind) {
  for (long at = 0; at < bytes; at += kind == INTEGERS ? 1 : kind == FLOATS ? 4 : 8) {
    if (kind == INTEGERS) {
      digest->hash = (digest->hash ^ (unsigned char)start[at]) * 0x100000001b3;
      continue;
    }
    double value = kind == FLOATS ? *(const float *)(start + at) : *(const double *)(start + at);
    digest->sum += value * (1 + (double)(at % 29) / 29);
    digest->size += fabs(value);
  }
}

static double distance(struct Digest from, struct Digest to) {
  return from.sum == to.sum ? 0 : fabs(to.sum - from.sum) / from.size;
}

static long bytes_of(struct Array array, long n) {
  return array.size * (n * array.stride + array.extra);
}

/// The last state of a call, and its arrays.
struct Outcome {
  struct Digest last, all;
};

static struct Outcome call(const struct Kernel *kernel, char *const rooms[3], long n, int trial) {
  enum Kind kind = kernel->kind;
  struct Array shapes[] = {kernel->a, kernel->b, kernel->out};
  int overlaps = kernel->may_overlap && below(2), is_at_end = kernel->seeks_zero > 0;
  if (!kernel->seeks_zero)
    is_at_end = below(3) > 0;
  char *arrays[3];
  for (int i = 0; i < 3; i++)
    arrays[i] = rooms[i] + (is_at_end ? ROOM - bytes_of(shapes[i], n) : 0);
  if (overlaps) {
    long reach = below(2) ? FARTHEST_OVERLAP : below(2) ? 4 : 2 * n + 1;
    arrays[0] = rooms[0] + ROOM / 2;
    arrays[2] = arrays[0] + kernel->out.size * (below(2 * reach + 1) - reach);
  }
  for (int i = 0; i < 3; i++)
    fill(arrays[i], bytes_of(shapes[i], n), kind, 0.5, 0.5, trial);

  long limit = n;
  if (kernel->seeks_zero && n > 0) {
    long size = kernel->a.size, pitch = size * kernel->a.stride;
    for (long i = 0; i < n && kind == INTEGERS; i++)
      arrays[0][i * pitch] |= 1;
    // The count then says nothing of how much may be read.
    if (below(4) > 0) {
      memset(arrays[0] + (kernel->seeks_zero > 0 ? n - 1 : 0) * pitch, 0, size);
      limit += below(2) * below(1000);
    }
  }

  _Alignas(64) char given[SMALL], results[SMALL];
  // The powers of a tiny multiplier underflow, so its guard must fail.
  double reach = below(8) ? 0.45 : below(2) ? 1e-12 : 0;
  fill(given, SMALL, kind, -reach, 2 * reach, trial);
  fill(results, SMALL, kind, 0.5, 0.5, trial);
  fesetround(trial == 0 ? FE_TONEAREST : trial % 2 ? FE_UPWARD : FE_DOWNWARD);
  kernel->run(arrays[0], arrays[1], arrays[2], given, results, n, limit);
  fesetround(FE_TONEAREST);

  struct Digest last = {0}, all = {0};
  absorb(&last, results, SMALL, kind);
  for (int i = 0; i < 3; i++)
    absorb(&all, arrays[i], i == 2 || overlaps ? bytes_of(shapes[i], n) : 0, kind);
  // Overlap can feed large values back, and then their rounding reaches the last state too.
  last.size += all.size / (double)(n + 1);
  // Each iteration rounds, however small its results.
  last.size += (double)n;
  all.size += (double)n;
  return (struct Outcome){last, all};
}

/// A loop can magnify rounding without bound, above all one that reads its own output. It does the
/// same to nudged inputs and another rounding mode, so trials with those measure how much to allow.
static void report(const struct Kernel *kernel, char *const rooms[3], long n) {
  uint64_t start = state;
  struct Outcome plain = call(kernel, rooms, n, 0);
  struct Digest last = plain.last, all = plain.all;
  double error = rounding(kernel->kind);
  for (int trial = 1; trial <= TRIALS && kernel->kind != INTEGERS; trial++) {
    state = start;
    struct Outcome nudged = call(kernel, rooms, n, trial);
    // One error serves both digests, since by chance either may hardly move.
    error += MARGIN * (distance(last, nudged.last) + distance(all, nudged.all));
  }
  printf("n=%ld %llx %llx %.17g~%g %.17g~%g\n", n, (unsigned long long)last.hash,
         (unsigned long long)all.hash, last.sum, error * last.size, all.sum, error * all.size);
}

int main(void) {
  char *const rooms[] = {between_guards(), between_guards(), between_guards()};
  for (int k = 0; k < kernel_count; k++) {
    // So that a crash names its kernel.
    printf("f%d\n", k);
    fflush(stdout);
    state = k;
    for (int i = 0; i < CALLS; i++)
      report(&kernels[k], rooms, i < 3 ? i : i % 3 ? below(20L * i) : 32 * below(12) + below(3));
  }
}
