// -g does not change the code, and the new operations keep their lines.
// RUN: %clang -O2 -c %s -o %t.o && llvm-objdump -d %t.o > %t.plain
// RUN: %clang -O2 -g -c %s -o %t.o && llvm-objdump -d %t.o | diff - %t.plain
// RUN: %clang -O2 -g -S -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: @sum(
// CHECK: add i32 {{.*}}, !dbg
// CHECK: add i32 {{.*}}, !dbg
// CHECK: add i32 {{.*}}, !dbg
// CHECK: add i32 {{.*}}, !dbg ![[ROOT:[0-9]+]]
// CHECK: ![[ROOT]] = !DILocation(line: [[@LINE+5]],
int sum(int a, int b, int c, int d, int e) {
  int ab = a + b;
  int abc = ab + c;
  int abcd = abc + d;
  return abcd + e;
}

unsigned hash(const unsigned char *text, long n) {
  unsigned h = 0;
  for (long i = 0; i < n; i++)
    h = h * 31 + text[i];
  return h;
}
