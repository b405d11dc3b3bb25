// Loops that mix a recurrence with types that fit no lane. Each must give valid IR.
// RUN: for target in "x86_64-linux-gnu -mavx2" "powerpc64le-linux-gnu -mabi=ibmlongdouble"; do
// RUN:   %clang --target=$target -O2 -ffast-math -Rpass-missed=rebalance-adds -S -emit-llvm %s -o %t.ll 2>%t.remarks
// RUN:   opt -passes=verify -disable-output %t.ll
// RUN:   not grep 'failed its check' %t.remarks
// RUN: done

// A register holds three of these, which is no width for a vector.
long double three_lanes(unsigned *in, long double *restrict sums, unsigned *out, long n) {
  long double sum = 0;
  unsigned h = 0;
  for (long i = 0; i < n; i++) {
    sums[i] = sum += sums[i];
    h = ((h * 31 + in[3 * i]) * 31 + in[3 * i + 1]) * 31 + in[3 * i + 2];
  }
  *out = h;
  return sum;
}

// The first access to each record is not one that a guard can check.
struct record { long double weight; int value; };
long double records(struct record *in, int *out, long n) {
  int h = 0;
  long double product = 1;
  for (long i = 0; i < n; i++) {
    product *= in[i].weight;
    out[i] = h = h * 31u + in[i].value;
  }
  return product;
}

// What is stored is a vector already.
typedef long long Single __attribute__((vector_size(8)));
unsigned vectors(unsigned *in, Single *restrict out, Single *filler, long n) {
  Single value = *filler;
  unsigned h = 0;
  for (long i = 0; i < n; i++) {
    h = h * 12345 + in[i];
    out[i] = value;
  }
  return h;
}
