// ThinLTO runs the pass on several threads at once. The program is the same as with one.
// SINCE: 22
// RUN: for part in 0 1 2 3 4 5 6 7; do clang -O2 -flto=thin -DPART=$part -c %s -o %t.$part.o; done
// RUN: clang -O2 -flto=thin -c %s -o %t.main.o
// RUN: link() { clang -O2 -flto=thin -fuse-ld=lld %t.*.o "$@"; }
// RUN: link -o %t-plain
// RUN: link -Wl,--load-pass-plugin=%plugin,--thinlto-jobs=1 -o %t-serial
// RUN: link -Wl,--load-pass-plugin=%plugin,--thinlto-jobs=8 -o %t-parallel
// RUN: cmp %t-serial %t-parallel
// RUN: not cmp -s %t-plain %t-parallel
// RUN: diff <(%t-plain) <(%t-parallel)

#ifdef PART
#define NAME(part) NAMED(part)
#define NAMED(part) hash##part

__attribute__((noinline)) unsigned NAME(PART)(const unsigned *data, int n) {
  unsigned hash = PART, sum = 0;
  for (int i = 0; i < n; i++)
    sum += hash = hash * (31 + 2 * PART) + data[i];
  return hash ^ sum;
}
#else
#include <stdio.h>

typedef unsigned Hash(const unsigned *, int);
Hash hash0, hash1, hash2, hash3, hash4, hash5, hash6, hash7;

int main(void) {
  Hash *const hashes[] = {hash0, hash1, hash2, hash3, hash4, hash5, hash6, hash7};
  unsigned data[300];
  for (int n = 0; n < 300; n++) {
    data[n] = n;
    for (int part = 0; part < 8; part++)
      data[n] += hashes[part](data, n);
    printf("%u\n", data[n]);
  }
}
#endif
