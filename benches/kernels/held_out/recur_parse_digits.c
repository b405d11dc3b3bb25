// Reads a decimal number of known length, modulo 2^64, in two statements a digit.
// race: bytes int
// remark: blocked loop
#include <stddef.h>

void kernel(const unsigned char *text, unsigned long long *number, size_t n) {
  const int digits = (int)n;
  unsigned long long value = 0;
  int pos = 0;
  while (pos < digits) {
    value *= 10;
    value += text[pos] - '0';
    pos++;
  }
  *number = value;
}
