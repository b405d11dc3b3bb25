// A loop and a tree that gain, for the tests in this folder.

__attribute__((noinline)) unsigned hash(const unsigned char *text, unsigned long n) {
  unsigned h = 0;
  for (unsigned long i = 0; i < n; i++)
    h = h * 31 + text[i];
  return h;
}

__attribute__((noinline)) unsigned sum(unsigned a, unsigned b, unsigned c, unsigned d, unsigned e,
                                       unsigned f) {
  return a + b + c + d + e + f;
}
