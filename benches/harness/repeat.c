// The timed loop. It is linked into every build of a kernel, so that each has a call site of its
// own: a site that has seen several targets is predicted better for some than for others.
#include <stddef.h>

void kernel(const void *in, void *out, size_t n);

__attribute__((aligned(64))) void repeat(const void *in, void *out, size_t n, size_t calls) {
  while (calls--)
    kernel(in, out, n);
}
