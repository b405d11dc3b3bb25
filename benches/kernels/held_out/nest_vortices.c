// The velocity that point vortices induce at each other, from an array of structures.
// race: f32 int -ffp-contract=off
// remark: not overlapped: its body branches
#include <stddef.h>

typedef struct {
  float x, y, circulation;
} Vortex;

typedef struct {
  float u, v;
} Velocity;

__attribute__((noinline)) void induce(const Vortex *p, Velocity *vel, int count, float core) {
  for (int i = 0; i < count; i++) {
    float u = 0.0f, v = 0.0f;
    for (int j = 0; j < count; j++) {
      if (j == i)
        continue;
      float dx = p[i].x - p[j].x;
      float dy = p[i].y - p[j].y;
      float s = p[j].circulation / (dx * dx + dy * dy + core * core);
      u -= s * dy;
      v += s * dx;
    }
    vel[i].u = u * 0.15915494f;
    vel[i].v = v * 0.15915494f;
  }
}

void kernel(const float *in, float *out, size_t n) {
  induce((const Vortex *)(in + 1), (Velocity *)out, (int)(n / 11), in[0] / 16);
}
