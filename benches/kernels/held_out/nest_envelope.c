// An envelope follower with separate attack and release, on two planar channels.
// race: f32 int -ffp-contract=off
// remark: loop not blocked
#include <stddef.h>

struct follower {
  float attack, release;
  float level[2];
};

__attribute__((noinline)) void follow(struct follower *f, const float *const *inputs,
                                      float *const *outputs, unsigned frames) {
  const float attack = f->attack, release = f->release;
  for (unsigned ch = 0; ch < 2; ch++) {
    const float *x = inputs[ch];
    float *y = outputs[ch];
    float level = f->level[ch];
    for (unsigned i = 0; i < frames; i++) {
      float power = x[i] * x[i];
      level = power + (power > level ? attack : release) * (level - power);
      y[i] = level;
    }
    f->level[ch] = level;
  }
}

void kernel(const float *in, float *out, size_t n) {
  struct follower f = {in[0], 1 - in[1] / 64, {in[2], in[3]}};
  size_t frames = 2 * n;
  const float *inputs[] = {in + 4, in + 4 + frames};
  float *outputs[] = {out + 2, out + 2 + frames};
  follow(&f, inputs, outputs, (unsigned)frames);
  out[0] = f.level[0];
  out[1] = f.level[1];
}
