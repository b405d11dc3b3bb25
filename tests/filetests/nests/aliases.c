// Where two pointers of a nest turn out to be one, what it stores through one is seen through the other.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.expected
// RUN: for arch in x86-64 x86-64-v3; do
// RUN:   %clang -O2 -ffp-contract=off -march=$arch -gdwarf-4 -Rpass=rebalance-adds %s -o %t 2>&1 | FileCheck %s
// RUN:   valgrind -q --error-exitcode=1 %t | diff - %t.expected
// RUN: done
#include <stdio.h>

#define FOR(i, end) for (long i = 0; i < (end); i++)
#define NEST __attribute__((weak)) void
#define CHAIN(row) FOR(j, n) s = s * 0.5f + (row)[j]
enum { N = 100 };

// The lanes do not use the load, which must still see the store of the iteration before.
// CHECK-DAG: aliases.c:[[@LINE+1]]:{{.*}} overlapped
NEST lags(float *now, const float *seen, float *restrict last, const float *restrict x, long n) { FOR(i, n) { float s = 0, p = 0; FOR(j, n) p = seen[i], now[i] = s = s * 0.5f + x[i * n + j]; last[i] = p; } }
// The first store's constant would fold into the address.
NEST folds(float *restrict y, int *a, int *b, const float *restrict x, long n) { FOR(i, n) { a[i] = 37, b[i] = 5; float s = 0; CHAIN(x + a[i] + i * n); y[i] = s; } }
// The first store's value would steer a load, or a division.
NEST steers(float *restrict y, const float **a, const float **b, const float *none, const float *restrict x, long n) { FOR(i, n) { a[i] = none, b[i] = x; float s = a[i][i]; CHAIN(x + i * n); y[i] = s; } }
NEST divides(float *restrict y, int *a, int *b, int zero, const float *restrict x, long n) { FOR(i, n) { a[i] = zero, b[i] = 7; float s = 1000 / a[i]; CHAIN(x + i * n); y[i] = s; } }
// The first rows are too short for a group, and their stores are watched all the same.
// CHECK-DAG: aliases.c:[[@LINE+1]]:{{.*}} overlapped
NEST scatters(float *y, const int *places, const float *x, long n) { FOR(i, n) { float s = 0; FOR(j, i) s = s * 0.5f + x[i * n + j]; y[places[i]] = s; } }

float x[N * N + 64], y[N], z[N];
int numbers[N];
const float *rows[N];

static void show(void) { FOR(i, N) printf("%a %a\n", y[i], z[i]); }

int main(void) {
  FOR(i, N * N + 64) x[i] = i * i % 101;
  lags(y, y, z, x, N), show();
  folds(y, numbers, numbers, x, N), show();
  steers(y, rows, rows, 0, x, N), show();
  divides(y, numbers, numbers, 0, x, N), show();
  FOR(i, N) numbers[i] = i * 7 % N;
  scatters(y, numbers, x, N), show();
}
