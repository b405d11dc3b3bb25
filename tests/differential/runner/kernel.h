// What a generated file of kernels and its runner share.
#pragma once
#include <stdint.h>

/// What a kernel's arrays and results hold.
enum Kind { INTEGERS, FLOATS, DOUBLES };

enum Trait {
  /// `out` may share bytes with `a`.
  MAY_OVERLAP = 1 << 0,
  /// It also writes `b`, which may be `out` itself.
  WRITES_B = 1 << 1,
  /// It stops at a zero in `a`, walking up or down.
  SEEKS_ZERO_UP = 1 << 2,
  SEEKS_ZERO_DOWN = 1 << 3,
  /// What the compiler may do to its floats, and assume of them.
  REGROUPS = 1 << 4,
  NO_NANS = 1 << 5,
  NO_INFINITIES = 1 << 6,
  NO_SIGNED_ZEROS = 1 << 7,
  /// Its state is `float`, though its arrays are not.
  NARROW_STATE = 1 << 8,
  /// It is a usual filter or sum, which must stay about as accurate as it is written.
  TEXTBOOK = 1 << 9,
  /// It writes a running sum to `out`, of numbers that are not negative.
  RISES = 1 << 10,
};

/// The places in a kernel's `words`, which are integers whatever its kind.
enum Word {
  COUNTER,
  HASH,
  /// Zero only if the kernel is about to stop at its first element.
  DIVISOR,
  BOUND,
  WORDS,
};

/// An array of `n * stride + extra` elements, each of `size` bytes.
struct Array {
  int size, stride, extra;
};

struct Kernel {
  void (*run)(void *a, void *b, void *out, void *given, void *results, uint64_t *words, long n,
              long limit);
  enum Kind kind;
  struct Array a, b, out;
  unsigned traits;
};

extern const struct Kernel kernels[];
extern const int kernel_count;
