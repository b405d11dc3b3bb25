// The little of a C library that the runner and the kernels need on 32-bit RISC-V, which Debian has
// none for.
#include "runner.h"

enum { WRITE = 64, EXIT = 93, MPROTECT = 226 };

int main(int count, char **arguments);

static long ask_linux(long request, long first, long second, long third) {
  register long a0 __asm__("a0") = first, a1 __asm__("a1") = second, a2 __asm__("a2") = third;
  register long a7 __asm__("a7") = request;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
  return a0;
}

void start(long *stack) { ask_linux(EXIT, main((int)stack[0], (char **)(stack + 1)), 0, 0); }

__attribute__((naked)) void _start(void) { __asm__("mv a0, sp; tail start"); }

long write(int file, const void *start, size_t bytes) {
  return ask_linux(WRITE, file, (long)start, (long)bytes);
}

int mprotect(void *start, size_t bytes, int protection) {
  return (int)ask_linux(MPROTECT, (long)start, (long)bytes, protection);
}

void *memset(void *to, int byte, size_t bytes) {
  while (bytes--)
    ((char *)to)[bytes] = (char)byte;
  return to;
}

void *memmove(void *to, const void *from, size_t bytes) {
  for (size_t i = 0; i < bytes; i++) {
    size_t at = (uintptr_t)to < (uintptr_t)from ? i : bytes - 1 - i;
    ((char *)to)[at] = ((const char *)from)[at];
  }
  return to;
}

void *memcpy(void *to, const void *from, size_t bytes) { return memmove(to, from, bytes); }

double fmin(double a, double b) { return a < b || b != b ? a : b; }
double fmax(double a, double b) { return a > b || b != b ? a : b; }
float fminf(float a, float b) { return (float)fmin(a, b); }
float fmaxf(float a, float b) { return (float)fmax(a, b); }
