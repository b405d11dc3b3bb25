// What generated nests are written with, besides the prelude of all kernels.
#include <stddef.h>

/// Declares the type `I` of counters, the `m` lanes and `n` trips, and the rest of the shape.
#define SHAPE(Index, lane_count, trip_count)                                                       \
  typedef Index I;                                                                                 \
  struct Shape *shape = given;                                                                     \
  const int *starts = shape->starts, *order = shape->order;                                        \
  I m = lane_count, n = trip_count, top = shape->longest, depth = shape->depth;                    \
  I pitch = shape->pitch, frame = shape->frame, phase = shape->phase, position = 0;                \
  I more_lanes = shape->more_lanes, more_trips = shape->more_trips, last = shape->lanes;           \
  unsigned up = shape->up, down = shape->down;                                                     \
  size_t length = shape->extents[A].end

/// The position is no affine function of `i`.
#define NEXT_LANE position += n + (i & 3), i++

/// The nest defines `FAIL`.
#define CHECKED(index)                                                                             \
  ({                                                                                               \
    I checked = index;                                                                             \
    if ((size_t)checked >= length) {                                                               \
      FAIL                                                                                         \
    }                                                                                              \
    checked;                                                                                       \
  })

/// Defines a function that notes each element that a nest may touch. It must not depend on the
/// pass.
#define MEASURE(name, declarations, levels, first, end, each_lane, each_trip)                      \
  __attribute__((optnone, noinline)) static void name(struct Shape *given) {                       \
    declarations;                                                                                  \
    for (I i = 0; i < m; NEXT_LANE) {                                                              \
      each_lane;                                                                                   \
      for (I l = 0; l < levels; l++)                                                               \
        for (I j = first; j < end; j++) {                                                          \
          each_trip;                                                                               \
        }                                                                                          \
    }                                                                                              \
  }
#define TOUCH(array, index) touch(&shape->extents[array], index)

__attribute__((optnone, noinline)) static void touch(struct Extent *extent, long index) {
  if (extent->first == extent->end)
    extent->first = extent->end = index;
  if (index < extent->first)
    extent->first = index;
  if (index >= extent->end)
    extent->end = index + 1;
}

// This processor cannot fuse a product with a sum, so a copy for a wider one must not either.
#if defined __x86_64__ && !defined __FMA__
#define UNFUSED _Pragma("clang fp contract(on)")
#else
#define UNFUSED
#endif

#define OUTLINED __attribute__((noinline)) static

OUTLINED int is_last(long lane, long lanes) { return lane + 1 == lanes; }

static const u32 nibbles[16] = {
    0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4, 0x4db26158, 0x5005713c,
    0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c, 0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c};
