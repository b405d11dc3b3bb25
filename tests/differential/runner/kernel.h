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
  /// The rest are for nests. `out` may share bytes with `b`.
  MAY_OVERLAP_B = 1 << 11,
  /// Its indices may be negative.
  SIGNED_PITCHES = 1 << 12,
  /// It needs at least as many trips as lanes.
  SQUARE = 1 << 13,
  /// It stops at an index that is beyond `a`.
  CHECKS_BOUNDS = 1 << 14,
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

enum { A, B, OUT, ARRAYS };

/// The most iterations of a nest's third level.
enum { DEEPEST = 3 };

/// What a nest is called with, as `given`.
struct Shape {
  /// The iterations of its outer loop, inner loop and third level, and the most of any inner loop.
  long lanes, trips, depth, longest;
  /// What the counts promise beyond that, to a loop that is sure to end early.
  long more_lanes, more_trips;
  /// The elements from one row to the next, from one frame of channels to the next, and from the
  /// start of a ring to its first.
  long pitch, frame, phase;
  /// These add up to zero, by wrapping.
  unsigned up, down;
  /// Where each lane's row starts and the last ends, and a row's number for each lane.
  int *starts, *order;
  /// A pointer to that row for each lane.
  void *a_rows, *out_rows;
  /// The indices that it may use, for each array.
  struct Extent {
    long first, end;
  } extents[ARRAYS];
};

struct Nest {
  /// Fills in the extents.
  void (*measure)(struct Shape *shape);
  /// Each is zero unless the nest has it as a constant.
  long lanes, trips;
  enum Kind kinds[ARRAYS];
};

struct Kernel {
  void (*run)(void *a, void *b, void *out, void *given, void *results, uint64_t *words, long n,
              long limit);
  enum Kind kind;
  struct Array a, b, out;
  unsigned traits;
  /// Null for a single loop.
  const struct Nest *nest;
};

extern const struct Kernel kernels[];
extern const int kernel_count;
