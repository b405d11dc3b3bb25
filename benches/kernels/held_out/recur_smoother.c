// A one-pole low-pass as audio plug-ins write it: an object, and a method for each sample.
// race: f32 f32 -ffast-math
// remark: blocked loop
#include <stddef.h>

typedef struct {
  float feedback, gain, z1;
} Smoother;

static float Smoother_tick(Smoother *self, float input) {
  return self->z1 = input * (1.0f - self->feedback) + self->z1 * self->feedback;
}

void kernel(const float *input, float *output, size_t numSamples) {
  Smoother smoother = {.feedback = 0.9f + input[0] / 10, .gain = input[1]};
  for (int s = 0; s < (int)numSamples; s++)
    output[s] = smoother.gain * Smoother_tick(&smoother, input[s]);
}
