// Draws the data that kernels are called with.
#include "runner.h"

uint64_t seed;

/// It has no multiplication, which is slow on the smallest targets.
uint64_t scramble(uint64_t word) {
  word ^= word << 13;
  word ^= word >> 7;
  return word ^ word << 17;
}

static uint64_t draw(void) {
  uint64_t last = seed;
  seed = scramble(seed);
  return last + seed;
}

long below(long bound) { return (long)(draw() >> 33) % bound; }

static void put(char *place, enum Kind kind, double value) {
  if (kind == FLOATS)
    *(float *)place = (float)value;
  else
    *(double *)place = value;
}

/// Integers are at times mostly zeros or mostly ones, without which a long `or`, `and` or product
/// would forget its terms.
static void fill_integers(char *start, long bytes) {
  long texture = below(4);
  uint64_t word = 0;
  for (long at = 0; at < bytes; at++, word >>= 8) {
    if (at % 8 == 0) {
      word = draw();
      uint64_t rare = (uint64_t)(word >> 61 == 0) << (word >> 32 & 63);
      word = texture == 0 ? rare : texture == 1 ? ~rare : word;
    }
    start[at] = (char)word;
  }
}

void fill(char *start, long bytes, enum Kind kind, struct Signal signal, double nudge, int trial) {
  if (kind == INTEGERS) {
    fill_integers(start, bytes);
    return;
  }
  for (long at = 0; at < bytes; at += kind == FLOATS ? 4 : 8) {
    uint64_t word = draw();
    double value = signal.offset + signal.range * ((double)(word >> 11) * 0x1p-53);
    if (nudge != 0)
      value *= word >> trial & 1 ? 1 + nudge : 1 - nudge;
    if (signal.texture == SPARSE && word >> 9 & 1)
      value = 0;
    if (signal.texture == ZEROS)
      value = word >> 9 & 1 ? 0.0 : -0.0;
    put(start + at, kind, value);
  }
}

struct Signal choose_signal(const struct Kernel *kernel) {
  if (kernel->traits & TEXTBOOK) {
    // Such as an air pressure, or a time in seconds.
    double offset = (kernel->kind == FLOATS ? 100.1 : 1e6 + 0.1) * (double)(1 + below(1000));
    struct Signal signals[] = {
        {0, 1, PLAIN}, {0, 1, SPARSE}, {offset, 1, PLAIN}, {offset, 0, PLAIN}};
    return signals[below(4)];
  }
  long choice = below(8);
  // With either freedom, LLVM uses ARM's instructions that flush subnormals to zero.
  if (choice == 0 && !(kernel->traits & (REGROUPS | NO_NANS))) {
    double least = kernel->kind == FLOATS ? FLT_MIN : DBL_MIN;
    return (struct Signal){-least, 2 * least, PLAIN};
  }
  if (choice == 1 || choice == 2)
    return (struct Signal){-1, 2, choice == 1 ? PLAIN : SPARSE};
  return (struct Signal){0.5, 0.5, choice == 3 ? ZEROS : PLAIN};
}

bool add_specials(char *start, long bytes, const struct Kernel *kernel) {
  long size = kernel->kind == FLOATS ? 4 : 8, choice = below(8);
  unsigned forbidding = choice == 0 ? NO_NANS : NO_INFINITIES;
  if (kernel->kind == INTEGERS || bytes < size || choice > 2 || kernel->traits & forbidding)
    return false;
  double special = choice == 0 ? __builtin_nan("") : __builtin_inf();
  // A running sum must not fall.
  if (choice == 2 && !(kernel->traits & RISES))
    special = -special;
  for (long left = below(4) ? 1 : 3; left > 0; left--)
    put(start + size * below(bytes / size), kernel->kind, special);
  return true;
}
