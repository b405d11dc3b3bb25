// What is computed ahead of a loop never traps: here a later exit's count, whose divisor is poison
// in a run that an earlier exit ends.
// RUN: for arch in x86-64 native; do
// RUN:   %clang -O2 -march=$arch %s -o %t
// RUN:   %t
// RUN: done
__attribute__((noinline)) unsigned hash(const unsigned char *p, unsigned mask, unsigned short bits) {
  unsigned h = 0, used = 0;
  do {
    h = h * 31 + *p;
    if (*p++ == ';') break;
    used += 32 - __builtin_clz(mask);
  } while (used < bits);
  return h;
}
volatile unsigned zero = 0;
int main(void) { return hash((const unsigned char *)";", zero, 1000 + zero) != ';'; }
