// AddressSanitizer instruments the new code, and finds that it reads no byte past an array. Code for
// the sanitizers that the new code could mislead stays as it is.
// SINCE: 22
// RUN: clang -O0 %s -o %t.plain
// RUN: %t.plain > %t.expected
// RUN: %clang -O2 -fsanitize=address -Rpass=rebalance-adds %s -o %t 2>&1 | FileCheck %s
// RUN: ASAN_OPTIONS=detect_leaks=0 setarch -R %t | diff - %t.expected
// RUN: for sanitizer in memory thread; do
// RUN:   %clang -O2 -fsanitize=$sanitizer -S %s -o - | diff - <(clang -O2 -fsanitize=$sanitizer -S %s -o -)
// RUN: done
// RUN: %clang -O2 -fsanitize=undefined -fsanitize-trap=all %s -o %t && %t | diff - %t.expected
// RUN: for flag in -fsanitize={hwaddress,dataflow} -fsanitize-coverage=trace-pc-guard \
// RUN:     -fprofile-generate --coverage; do \
// RUN:   %clang -O2 $flag -S -emit-llvm %s -o - | opt -passes=verify -disable-output; \
// RUN: done

// CHECK-COUNT-3: blocked loop

#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) unsigned counted(const unsigned char *text, int n) {
  unsigned hash = 0;
  for (int i = 0; i < n; i++)
    hash = hash * 31 + text[i];
  return hash;
}

__attribute__((noinline)) unsigned terminated(const unsigned char *text) {
  unsigned hash = 0;
  while (*text)
    hash = hash * 1000003 + *text++;
  return hash;
}

__attribute__((noinline)) void scan(unsigned *out, const unsigned char *text, int n) {
  unsigned state = 0;
  for (int i = 0; i < n; i++)
    out[i] = state = state * 1000003 + text[i];
}

int main(void) {
  for (int n = 1; n < 400; n++) {
    unsigned char *text = malloc(n);
    unsigned *out = malloc(n * sizeof *out);
    for (int i = 0; i < n; i++)
      text[i] = i == n - 1 ? 0 : i | 1;
    scan(out, text, n);
    printf("%u %u %u\n", counted(text, n), terminated(text), out[n / 2] ^ out[n - 1]);
    free(text);
    free(out);
  }
}
