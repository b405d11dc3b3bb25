// What a generated file of kernels and its runner share.
#include <stdint.h>

enum Kind { INTEGERS, FLOATS, DOUBLES };

/// An array of `n * stride + extra` elements, each of `size` bytes.
struct Array {
  int size, stride, extra;
};

struct Kernel {
  void (*run)(void *a, void *b, void *out, void *given, void *results, long n, long limit);
  enum Kind kind;
  struct Array a, b, out;
  /// Whether `out` may share bytes with `a`.
  int may_overlap;
  /// If it stops at a zero in `a`: 1 if it walks up, and -1 if it walks down.
  int seeks_zero;
};

extern const struct Kernel kernels[];
extern const int kernel_count;
