// The timed loop. It is linked into every build of a kernel, so that each has a call site of its
// own: a site that has seen several targets is predicted better for some than for others.
#include <stddef.h>

void kernel(const void *in, void *out, size_t n);

__attribute__((aligned(64))) void repeat(const void *in, void *out, size_t n, size_t calls) {
  while (calls--)
    kernel(in, out, n);
}

// The same, on lengths from 1 to `n` that no branch predictor can learn.
__attribute__((aligned(64))) void repeat_varied(const void *in, void *out, size_t n, size_t calls) {
  static unsigned long long seed;
  while (calls--) {
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    kernel(in, out, 1 + ((seed >> 32) * n >> 32));
  }
}
