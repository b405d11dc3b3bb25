// What the runner's files share. They must draw the same data on every target.
#pragma once
#include "kernel.h"

#include <float.h>
#include <stdbool.h>
#include <stddef.h>

#if __STDC_HOSTED__
#include <sys/mman.h>
#include <unistd.h>
#else
enum { PROT_NONE };
int mprotect(void *start, size_t bytes, int protection);
long write(int file, const void *start, size_t bytes);
#endif

/// The most bytes of an array, and of `given` or `results`.
enum { ROOM = 1 << 18, SMALL = 256 };

/// There is a room for each array, and for each table of a nest's shape.
enum { ROOMS = ARRAYS + 4 };

/// What a call left behind.
struct Outcome {
  /// A hash of all the integers that it could write.
  uint64_t hash;
  /// Whether its input has a NaN or an infinity.
  bool has_specials;
  /// The size of its largest finite input.
  double loudest;
  /// All the floats that it could write: `results`, then from `first_output` on its arrays.
  long count, first_output;
  double values[ROOM / sizeof(float)];
};

/// The relative size of one rounding of the kernel's state.
static inline double epsilon(const struct Kernel *kernel) {
  return kernel->kind == FLOATS || kernel->traits & NARROW_STATE ? FLT_EPSILON : DBL_EPSILON;
}

// data.c

/// Floats are drawn as `offset + range * u`, for `u` from 0 to 1, and then changed by the texture.
struct Signal {
  double offset, range;
  enum Texture { PLAIN, SPARSE, ZEROS } texture;
};

/// The state of the random numbers, which must not be zero.
extern uint64_t seed;
uint64_t scramble(uint64_t word);
long below(long bound);
/// Fills an array. Each float moves up or down by the share `nudge`, as `trial` directs.
void fill(char *start, long bytes, enum Kind kind, struct Signal signal, double nudge, int trial);
/// Chooses what the kernel's arrays hold in one call.
struct Signal choose_signal(const struct Kernel *kernel);
/// At times puts NaNs or infinities in an array, if the kernel allows them. Returns whether it did.
bool add_specials(char *start, long bytes, const struct Kernel *kernel);

// call.c

/// One of the slightly different ways to make a call.
struct Trial {
  int number;
  /// The share by which its floats move.
  double nudge;
  /// If not null, this runs just before the kernel, with 1, and just after it, with 0.
  void (*around)(int is_before);
};

char *room(int place);
/// Puts an unmapped page at each end of each array's room. Returns whether it could.
bool guard_rooms(void);
void call(const struct Kernel *kernel, long n, struct Trial trial, struct Outcome *outcome);

// nest.c

/// Draws a shape, which is tiny if `n` is. All that the nest writes goes into the hash.
void call_nest(const struct Kernel *kernel, long n, struct Outcome *outcome);

// tolerance.c, which only the reference build has

/// Makes a call, and returns how far another build's floats may be from its own. That is NaN if
/// the call can show nothing.
double call_for_tolerance(const struct Kernel *kernel, long n, struct Outcome *outcome);
