// A program that fails unless the functions of hash.h are right.

unsigned hash(const unsigned char *, unsigned long);
unsigned sum(unsigned, unsigned, unsigned, unsigned, unsigned, unsigned);

int main(void) {
  static unsigned char text[500];
  volatile unsigned h = 0;
  for (volatile unsigned n = 0; n < sizeof text; n = n + 1) {
    if (hash(text, n) != h || sum(h, n, h, n, h, n) != 3 * (h + n))
      return 1;
    text[n] = (unsigned char)(n * n);
    h = h * 31 + text[n];
  }
  return 0;
}
