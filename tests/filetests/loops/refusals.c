// Each loop that is left alone says why.
// RUN: %clang -O2 -Rpass=rebalance-adds -Rpass-missed=rebalance-adds -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='blocked loop'
// RUN: %clang -Os -c %s -o %t.o && clang -Os -c %s -o %t.plain.o && cmp %t.o %t.plain.o
#define HASH(n) unsigned h = 0; for (long i = 0; i < (n); i++) h = h * 31 + text[i]; return h
#define FOR(pragma) unsigned h = 0; _Pragma(pragma) for (long i = 0; i < n; i++) h = h * 31 + text[i]; return h
typedef const unsigned char *Text;

// CHECK: refusals.c:[[@LINE+1]]:{{.*}} loop not blocked: it is too short to gain
unsigned few(Text text, long n) { HASH(n & 7); }

// CHECK: refusals.c:[[@LINE+1]]:{{.*}} loop not blocked: a loop pragma
unsigned no_vectors(Text text, long n) { FOR("clang loop vectorize(disable)"); }
// CHECK: refusals.c:[[@LINE+1]]:{{.*}} loop not blocked: a loop pragma
unsigned no_interleaving(Text text, long n) { FOR("clang loop interleave(disable)"); }
// CHECK: refusals.c:[[@LINE+1]]:{{.*}} loop not blocked: a loop pragma
unsigned no_unrolling(Text text, long n) { FOR("clang loop unroll(disable)"); }

// CHECK: refusals.c:[[@LINE+1]]:{{.*}} loop not blocked: the code is optimised for size
__attribute__((minsize)) unsigned small(Text text, long n) { HASH(n); }

unsigned seldom(Text text, long n, int odd) {
  // CHECK: refusals.c:[[@LINE+1]]:{{.*}} loop not blocked: it is cold
  if (__builtin_expect(odd, 0)) { HASH(n); }
  return 0;
}

unsigned mixing(Text text, long n) {
  unsigned h = 0;
  // CHECK: refusals.c:[[@LINE+1]]:{{.*}} loop not blocked: its recurrence is not linear
  for (long i = 0; i < n; i++) h = (h ^ text[i]) * 16777619;
  return h;
}

// The product can wrap before its remainder is taken.
unsigned wrapping(Text text, long n) {
  unsigned h = 0;
  // CHECK: refusals.c:[[@LINE+1]]:{{.*}} loop not blocked: its recurrence is not linear
  for (long i = 0; i < n; i++) h = (h * 31 + text[i]) % 1000000007;
  return h;
}

double strict(const double *c, double x, long n) {
  double p = 0;
  // CHECK: refusals.c:[[@LINE+1]]:{{.*}} loop not blocked: needs -ffast-math
  for (long i = 0; i < n; i++) p = p * x + c[i];
  return p;
}

void note(unsigned);
void reports(Text text) {
  // CHECK: refusals.c:[[@LINE+1]]:{{.*}} loop not blocked: it has an early exit, and effects
  for (unsigned h = 0; *text; text++) note(h = h * 31 + *text);
}

unsigned adds(const unsigned *words, long n) {
  unsigned sum = 0;
  // CHECK: refusals.c:[[@LINE+1]]:{{.*}} loop not blocked: the loop vectoriser can do it
  for (long i = 0; i < n; i++) sum += words[i];
  return sum;
}
