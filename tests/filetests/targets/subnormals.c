// The vectors of 32-bit ARM flush subnormals, so floats must stay out of them.
// RUN: %clang --target=armv7a-linux-gnueabihf -mcpu=cortex-a15 -O2 -ffreestanding -nostdlib -static -fuse-ld=lld %s -o %t
// RUN: qemu-arm %t
__attribute__((noinline)) unsigned scale(float *restrict y, const float *restrict x, const unsigned *restrict c, float k, int n) {
  unsigned h = 0;
  for (int i = 0; i < n; i++) { y[i] = x[i] * k; h = h * 31 + c[i]; }
  return h;
}
// An integer result: a hash of each sample's being positive.
__attribute__((noinline)) unsigned signs(const float *x, int n) {
  unsigned h = 0;
  for (int i = 0; i < n; i++) h = h * 31 + (x[i] > 0.0f);
  return h;
}
float x[1024], y[1024]; unsigned c[1024]; volatile int n = 1024; volatile float tiny = 1e-40f, two = 2; volatile unsigned sink;
void _start(void) {
  unsigned want = 0;
  for (int i = 0; i < n; i++) { x[i] = tiny; want = want * 31 + 1; }
  sink = scale(y, x, c, two, n);
  int wrong = (*(volatile float *)&y[100] != tiny * two) + 2 * (signs(x, n) != want);
  register int r0 __asm__("r0") = wrong, r7 __asm__("r7") = 1;
  __asm__ volatile("svc 0" ::"r"(r0), "r"(r7));
}
