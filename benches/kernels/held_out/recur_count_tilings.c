// Counts the ways to tile a strip with three lengths of tile, modulo 2^64. It reads no array.
// race: words int
// remark: blocked loop
#include <stddef.h>

typedef unsigned long long ull;

void kernel(const ull *colours, ull *answer, size_t n) {
  ull a = 0, b = 0, c = 1;
  for (size_t i = 1; i <= n; i++) {
    ull ways = colours[0] * c + 2 * b + a;
    a = b;
    b = c;
    c = ways;
  }
  *answer = c;
}
