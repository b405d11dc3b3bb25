#include "signals.h"

#include <math.h>

const char *const SIGNAL_NAMES[SIGNALS] = {
    [NOISE] = "noise",
    [TONE] = "a tone",
    [TONE_48] = "a tone of 48 samples",
    [TONE_6] = "a tone of 6 samples",
    [TONE_4] = "a tone of 4 samples",
    [TONE_2] = "a tone of 2 samples on an offset",
    [CONSTANT] = "a constant",
    [OFFSET] = "noise on an offset",
    [IMPULSE] = "an impulse",
    [ZEROS] = "noise with zeros",
};

/// From -1 to 1.
static double draw(uint64_t *seed) {
  *seed = *seed * 6364136223846793005u + 1442695040888963407u;
  return (double)(int64_t)*seed * 0x1p-63;
}

void make_signal(enum Signal signal, uint64_t *seed, Sample *x, int length) {
  double level = 1 + draw(seed) / 2, phase = draw(seed), pitch = 0.1 + draw(seed) / 16;
  for (int i = 0; i < length; i++) {
    double values[SIGNALS] = {
        [NOISE] = draw(seed),
        [TONE] = level * sin(pitch * i + phase),
        [TONE_48] = level * sin(M_PI / 24 * (i % 48) + phase),
        [TONE_4] = level * sin(M_PI / 2 * (i % 4) + phase),
        [TONE_6] = level * sin(M_PI / 3 * (i % 6) + phase),
        [TONE_2] = level * (i % 2 ? 1 : -1) + phase,
        [CONSTANT] = level,
        [OFFSET] = 101325 * level + draw(seed),
        [IMPULSE] = i == 0 ? level : 0,
        [ZEROS] = i % 23 == 20 ? 0 : draw(seed) * 1e6,
    };
    x[i] = (Sample)values[signal];
  }
}
