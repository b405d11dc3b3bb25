// A loop is not cold for coming after many tests, each of which LLVM takes to fail half the time.
// RUN: %clang -O2 -Rpass=rebalance-adds -c %s -o %t.o 2>&1 | FileCheck %s
int fails(int);
#define THREE(x) x x x

unsigned hash(const unsigned char *text, long n) {
  THREE(THREE(THREE(if (fails(n)) return 0;)))
  unsigned h = 0;
  // CHECK: after_checks.c:[[@LINE+1]]:{{.*}} blocked loop
  for (long i = 0; i < n; i++) h = h * 31 + text[i];
  return h;
}
