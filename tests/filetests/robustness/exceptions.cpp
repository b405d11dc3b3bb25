// Loops that throw, catch and run destructors give the same results, however exceptions work.
// RUN: clang --driver-mode=g++ -O0 %s -o %t.plain && %t.plain > %t.expected
// RUN: %clang --driver-mode=g++ -O2 -Rpass=rebalance-adds %s -o %t 2> %t.remarks
// RUN: %t | diff - %t.expected
// RUN: FileCheck %s < %t.remarks
// RUN: for target in x86_64-windows-msvc i686-windows-msvc "wasm32 -fwasm-exceptions"; do \
// RUN:   %clang -O2 --target=$target -S -emit-llvm %s -o - | opt -passes=verify -disable-output; \
// RUN: done

extern "C" int printf(const char *, ...);

static unsigned seen;

struct Note {
  const unsigned &value;
  ~Note() { seen = seen * 7 + value; }
};

__attribute__((noinline)) unsigned checked(unsigned char c) {
  if (c == 0)
    throw 7;
  return c;
}

__attribute__((noinline)) unsigned throws(const unsigned char *text, int n) {
  unsigned hash = 1;
  Note note{hash};
  // CHECK: exceptions.cpp:[[#@LINE+1]]:{{.*}} blocked loop
  for (int i = 0; i < n; i++) {
    if (text[i] == 0)
      throw hash;
    hash = (hash * 31 + text[i]) * 1000003;
  }
  return hash;
}

__attribute__((noinline)) unsigned unwinds(const unsigned char *text, int n) {
  unsigned hash = 1;
  Note note{hash};
  for (int i = 0; i < n; i++)
    hash = hash * 31 + checked(text[i]) + text[i / 2] + text[i / 3] + i;
  return hash;
}

__attribute__((noinline)) unsigned in_handler(const unsigned char *text, int n) {
  unsigned hash = 1;
  try {
    return checked(text[n]);
  } catch (int) {
    for (int i = 0; i < n; i++)
      hash = hash * 33 + text[i];
  }
  return hash;
}

int main() {
  unsigned (*const runs[])(const unsigned char *, int) = {throws, unwinds, in_handler};
  unsigned char text[600] = {};
  for (int length = 0; length < 590; text[length++] = 1 + seen % 255)
    for (auto run : runs)
      for (int n = length; n <= length + 5; n += 5)
        try {
          printf("%u\n", run(text, n));
        } catch (unsigned hash) {
          printf("thrown %u\n", hash);
        } catch (int) {
          printf("unwound %u\n", seen);
        }
}
