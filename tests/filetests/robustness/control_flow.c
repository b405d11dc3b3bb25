// Loops with several entrances, exits or back edges give the same results, both in clang's
// pipeline and straight from its front end.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.expected
// RUN: %clang -O2 -Rpass=rebalance-adds %s -o %t 2>&1 | FileCheck %s
// RUN: %t | diff - %t.expected
// RUN: for cleanup in sroa sroa,simplifycfg; do \
// RUN:   clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o - \
// RUN:     | opt -load-pass-plugin=%plugin -passes="function($cleanup,rebalance-adds)" -o %t.bc; \
// RUN:   lli %t.bc | diff - %t.expected; \
// RUN: done

#include <stdio.h>

typedef unsigned long Word;
#define STEP hash = hash * 1000003 + data[i] + 5

static Word irreducible(const Word *data, long n) {
  Word hash = 1;
  long i = 0;
  if (n & 1)
    goto middle;
  for (; i < n; i++) {
    STEP;
  middle:
    hash = hash + data[i] + i + data[i / 2];
  }
  return hash;
}

static Word three_exits(const Word *data, long n) {
  Word hash = 1;
  // CHECK: control_flow.c:[[#@LINE+1]]:{{.*}} blocked loop
  for (long i = 0; i < n; i++) {
    if (data[i] == data[n] + 150)
      return hash + i;
    STEP;
    hash *= 77;
    if (data[i] + data[n] == 601)
      return ~hash;
  }
  return hash;
}

static Word two_back_edges(const Word *data, long n) {
  Word hash = 1;
  long i = -1;
again:
  if (++i == n)
    return hash;
  STEP;
  if (data[i] & 1)
    goto again;
  hash += i;
  goto again;
}

/// The loop is entered, and left, by a jump whose edge cannot be split.
static Word computed_goto(const Word *data, long n) {
  static void *const volatile labels[] = {&&done, &&loop};
  Word hash = 1;
  long i = 0;
  goto *labels[n > 0];
loop:
  STEP;
  if (++i < n)
    goto loop;
done:
  return hash;
}

static Word assembly_goto(const Word *data, long n) {
  Word hash = 1;
  long i = 0;
  if (n == 0)
    return 0;
  __asm__ goto("" : : : : loop);
loop:
  STEP;
  if (++i < n)
    goto loop;
  return hash;
}

/// Two edges of one switch enter the loop.
static Word from_switch(const Word *data, long n) {
  Word hash = 1;
  long i = 0;
  switch (n % 8) {
  case 1:
  case 5:
  case 6:
    do
      STEP;
    while (++i < n);
  case 2:
    return hash;
  }
  return 7;
}

int main(void) {
  Word (*const volatile runs[])(const Word *, long) = {
      irreducible, three_exits, two_back_edges, computed_goto, assembly_goto, from_switch};
  Word data[500];
  for (long n = 0; n < 500; n++)
    data[n] = 500 - n;
  for (long n = 0; n < 499; n++)
    for (int run = 0; run < 6; run++)
      printf("%lx\n", runs[run](data, n));
}
