// A recurrence modulo a constant is right from any first state, also one that wraps or is negative.
// RUN: clang -O0 %s -o %t.plain
// RUN: %t.plain > %t.expected
// RUN: for arch in x86-64 native; do
// RUN:   %clang -O2 -march=$arch -Rpass=rebalance-adds -Rpass-missed=rebalance-adds %s -o %t 2>&1 | FileCheck %s
// RUN:   %t | diff - %t.expected
// RUN: done
#include <stdint.h>
#include <stdio.h>

#define LOOP(name, T) __attribute__((weak)) T name(T s, T t, const uint8_t *in, T *restrict out, long n)

// CHECK-DAG: residues.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(horner, uint32_t) { for (long i = 0; i < n; i++) s = (s * 17 + in[i]) % 3329; return s; }
// CHECK-DAG: residues.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(adler, uint32_t) { for (long i = 0; i < n; i++) s = (s + in[i]) % 65521, t = (t + s) % 65521; return s ^ t << 16; }
// It takes two iterations for both variables to be remainders.
// CHECK-DAG: residues.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(delayed, uint32_t) { for (long i = 0; i < n; i++) { uint32_t u = (s * 301 + t * 77 + in[i]) % 65521; t = s, s = u; } return s ^ t << 16; }
// CHECK-DAG: residues.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(lehmer, uint64_t) { for (long i = 0; i < n; i++) out[i] = s = s * 48271 % 2147483647; return s; }
// CHECK-DAG: residues.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(from_zero, int64_t) { s = 0; for (long i = 0; i < n; i++) s = (s * 131 + in[i]) % 1000000007; return s; }
// CHECK-DAG: residues.c:[[@LINE+1]]:{{.*}} loop not blocked
LOOP(negative, int64_t) { for (long i = 0; i < n; i++) s = (s * 131 + in[i]) % 1000000007; return s; }

int main(void) {
  static uint8_t in[400];
  static uint64_t out[400];
  for (int i = 0; i < 400; i++) in[i] = i * i + 200;
  static const int64_t firsts[] = {0, 3328, 3329, 65521, 0xfffffff0, -1, -2000000000, 1ll << 50};
  for (int f = 0; f < 8; f++)
    for (long n = 0; n < 400; n++) {
      int64_t s = firsts[f], t = firsts[7 - f];
      printf("%x %x %x ", horner(s, t, in, 0, n), adler(s, t, in, 0, n), delayed(s, t, in, 0, n));
      printf("%lx %lx %lx ", lehmer(s, t, in, out, n), from_zero(s, t, in, 0, n), negative(s, t, in, 0, n));
      printf("%lx\n", out[n / 2]);
    }
}
