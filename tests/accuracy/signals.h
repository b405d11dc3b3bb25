// The inputs that the sweep gives each form.
#include <stdint.h>

/// A tone with a number repeats exactly after so many samples.
enum Signal {
  NOISE,
  TONE,
  TONE_48,
  TONE_6,
  TONE_4,
  TONE_2,
  CONSTANT,
  OFFSET,
  IMPULSE,
  ZEROS,
  SIGNALS
};

extern const char *const SIGNAL_NAMES[SIGNALS];

static inline int repeats(enum Signal signal) { return signal >= TONE_48 && signal <= TONE_2; }

void make_signal(enum Signal signal, uint64_t *seed, Sample *x, int length);
