// An envelope follower without fast-math, whose state is in a struct.
// race: f32 int -ffp-contract=off
// remark: kept the loop's state in registers
#include <stddef.h>
#include <stdint.h>

struct follower {
  float keep, take, level, slope;
};

__attribute__((noinline)) void follow(struct follower *f, const float *x, float *y, size_t n) {
  for (size_t i = 0; i < n; i++) {
    float kept = f->keep * f->slope, taken = f->take * x[i], level = f->keep * f->level;
    f->slope = kept + taken;
    f->level = level + f->slope;
    y[i] = f->level;
  }
}

void kernel(const float *in, float *out, size_t n) {
  follow(&(struct follower){0.9f, 0.1f, in[0], 0}, in, out, n);
}
