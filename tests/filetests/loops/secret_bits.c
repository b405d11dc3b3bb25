// A version is chosen by the bits that steer the original, and not by the rest of their word.
// SINCE: 15
// RUN: %clang -O2 -march=x86-64-v3 -S -emit-llvm -fno-discard-value-names %s -o - | FileCheck %s
// CHECK:     define {{.*}} @undo(
// CHECK:     = and i64 %word, 7
// CHECK-NOT: %word
// CHECK:     call {{.*}} @undo.espalier
// CHECK-NOT: %word
void undo(unsigned char *row, unsigned long n, unsigned long word) {
  unsigned long distance = word & 7;
  for (unsigned long i = 8; i < n; i++) row[i] += row[i - distance];
}
