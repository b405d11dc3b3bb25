// Calls a nest once, on arrays that hold just what it may touch.
#include "runner.h"

/// The tables of a shape have rooms of their own, after the arrays'.
enum { STARTS = ARRAYS, ORDER, A_ROWS, OUT_ROWS };

/// The bytes that a nest may touch of one array, and where its index is zero.
struct Placed {
  char *start, *origin;
  long bytes, size;
};

static long between(long least, long most) { return least + below(most - least + 1); }

/// The sizes lie on both sides of those at which groups of lanes start to run.
static void choose_size(const struct Kernel *kernel, long n, struct Shape *shape) {
  static const struct {
    long lanes[2], trips[2];
  } ranges[] = {{{0, 9}, {0, 20}},    {{1, 9}, {100, 600}}, {{8, 40}, {30, 150}},
                {{8, 40}, {60, 200}}, {{30, 70}, {1, 100}}, {{64, 170}, {8, 80}}};
  long choice = n < 3 ? 0 : below(sizeof ranges / sizeof *ranges);
  shape->lanes = between(ranges[choice].lanes[0], ranges[choice].lanes[1]);
  shape->trips = between(ranges[choice].trips[0], ranges[choice].trips[1]);
  if (kernel->traits & SQUARE) {
    shape->lanes = choice == 0 ? shape->lanes : between(10, 150);
    shape->trips = shape->lanes + (below(2) ? 0 : below(20));
  }
}

/// Rows usually lie apart, but may run into each other, coincide or descend.
static long choose_pitch(const struct Kernel *kernel, long width) {
  long pitches[] = {width, width, width, width + 1, width + below(9), width - 1, below(width + 1)};
  long pitch = pitches[below(sizeof pitches / sizeof *pitches)];
  pitch = pitch < 0 ? 0 : pitch;
  return kernel->traits & SIGNED_PITCHES && below(8) == 0 ? -pitch : pitch;
}

/// Room for a table, which ends at an unmapped page.
static void *table(int place, long bytes) { return room(place) + ROOM - bytes; }

static void choose_tables(struct Shape *shape) {
  long lanes = shape->lanes, spread = below(3) ? below(shape->trips + 1) : 0;
  int *starts = shape->starts = table(STARTS, (lanes + 1) * sizeof(int));
  int *order = shape->order = table(ORDER, lanes * sizeof(int));
  bool has_gaps = below(3) == 0, is_shuffled = below(2);
  starts[0] = below(3);
  shape->longest = shape->trips + spread;
  for (long i = 0; i < lanes; i++) {
    bool is_empty = has_gaps && below(16) == 0;
    starts[i + 1] = starts[i] + (is_empty ? 0 : shape->trips + between(-spread, spread));
    long other = is_shuffled ? below(i + 1) : i;
    order[i] = order[other];
    order[other] = i;
  }
  if (lanes > 1 && below(4) == 0) {
    long twin = between(1, lanes - 1);
    order[twin] = order[twin - 1];
  }
}

/// Chooses the rest of a shape, and measures the arrays. Returns whether each fits its room.
static bool complete(const struct Kernel *kernel, struct Shape *shape, struct Placed *arrays) {
  const struct Nest *nest = kernel->nest;
  *shape = (struct Shape){.lanes = nest->lanes ? nest->lanes : shape->lanes,
                          .trips = nest->trips ? nest->trips : shape->trips};
  shape->pitch = choose_pitch(kernel, shape->trips);
  shape->frame = choose_pitch(kernel, shape->lanes);
  shape->depth = below(2) ? DEEPEST : below(DEEPEST);
  shape->phase = below(2) ? 0 : below(256);
  shape->down = below(2) ? 0 : below(2 * shape->trips + 1);
  shape->up = -shape->down;
  choose_tables(shape);
  nest->measure(shape);

  struct Extent *a = &shape->extents[A];
  // The check must then fail, since the rest of the array is not there.
  if (kernel->traits & CHECKS_BOUNDS && a->first >= 0 && a->first < a->end && below(2))
    a->end -= below(below(2) && a->end - a->first > 4 ? 4 : a->end - a->first);
  int sizes[] = {kernel->a.size, kernel->b.size, kernel->out.size};
  for (int i = 0; i < ARRAYS; i++) {
    arrays[i].size = sizes[i];
    arrays[i].bytes = sizes[i] * (shape->extents[i].end - shape->extents[i].first);
    if (arrays[i].bytes > ROOM)
      return false;
  }
  return true;
}

/// Puts `out` in the room of `other`, at a small distance from either end of it or from a row.
static void overlap(struct Placed *out, struct Placed *other, const struct Shape *shape, int place,
                    bool is_at_end) {
  long unit = out->size > other->size ? out->size : other->size;
  long origins = out->start - out->origin - (other->start - other->origin);
  long anchors[] = {origins,
                    origins,
                    origins,
                    origins + shape->pitch * other->size,
                    other->bytes,
                    -out->bytes,
                    below(other->bytes + 1)};
  long reaches[] = {0, 2, 2, 9, 9, 70};
  long reach = reaches[below(sizeof reaches / sizeof *reaches)];
  long distance = anchors[below(sizeof anchors / sizeof *anchors)] / out->size;
  distance = (distance + between(-reach, reach)) * out->size;

  long low = distance < 0 ? distance : 0, high = distance + out->bytes;
  high = high > other->bytes ? high : other->bytes;
  // Both arrays stay aligned.
  low = -((unit - 1 - low) / unit * unit);
  high = (high + unit - 1) / unit * unit;
  if (high - low > ROOM)
    return;
  char *start = room(place) + (is_at_end ? ROOM - high : -low);
  other->origin += start - other->start;
  other->start = start;
  out->origin += start + distance - out->start;
  out->start = start + distance;
}

static void lay_out(const struct Kernel *kernel, struct Shape *shape, struct Placed *arrays) {
  bool is_at_end = kernel->traits & SEEKS_ZERO_UP || below(3) > 0;
  for (int i = 0; i < ARRAYS; i++) {
    arrays[i].start = room(i) + (is_at_end ? ROOM - arrays[i].bytes : 0);
    arrays[i].origin = arrays[i].start - shape->extents[i].first * arrays[i].size;
  }
  long choice = below(8);
  if (choice < 3 && kernel->traits & MAY_OVERLAP)
    overlap(&arrays[OUT], &arrays[A], shape, A, is_at_end);
  else if (choice == 3 && kernel->traits & MAY_OVERLAP_B)
    overlap(&arrays[OUT], &arrays[B], shape, B, is_at_end);

  char **a_rows = shape->a_rows = table(A_ROWS, shape->lanes * sizeof(char *));
  char **out_rows = shape->out_rows = table(OUT_ROWS, shape->lanes * sizeof(char *));
  for (long i = 0; i < shape->lanes; i++) {
    a_rows[i] = arrays[A].origin + shape->order[i] * shape->pitch * arrays[A].size;
    out_rows[i] = arrays[OUT].origin + shape->order[i] * shape->pitch * arrays[OUT].size;
  }
}

/// Makes zeros rare in integers, and ends `a` with one, so that the count may promise more.
static void plant_zeros(struct Placed a, enum Kind kind, struct Shape *shape) {
  if (shape->lanes == 0 || shape->trips == 0)
    return;
  for (long at = 0; at < a.bytes && kind == INTEGERS; at += a.size)
    a.start[at] |= 1;
  for (long left = below(2) * below(shape->lanes); left > 0; left--)
    __builtin_memset(a.start + a.size * below(a.bytes / a.size), 0, a.size);
  __builtin_memset(a.start + a.bytes - a.size, 0, a.size);
  shape->more_trips = below(2) * below(200);
}

/// Hashes every bit, except that all NaNs count as one.
static uint64_t absorb(uint64_t hash, const char *start, long bytes, enum Kind kind) {
  for (long at = 0; at < bytes; at += kind == INTEGERS ? 1 : kind == FLOATS ? 4 : 8) {
    uint64_t bits = (unsigned char)start[at];
    if (kind == FLOATS) {
      bits = *(const uint32_t *)(start + at);
      bits = (bits & INT32_MAX) > 0x7f800000 ? INT32_MAX : bits;
    } else if (kind == DOUBLES) {
      bits = *(const uint64_t *)(start + at);
      bits = (bits & INT64_MAX) > 0x7ff0000000000000 ? INT64_MAX : bits;
    }
    hash = scramble(hash + bits);
  }
  return hash;
}

void call_nest(const struct Kernel *kernel, long n, struct Outcome *outcome) {
  const enum Kind *kinds = kernel->nest->kinds;
  struct Shape shape;
  struct Placed arrays[ARRAYS];
  do
    choose_size(kernel, n, &shape);
  while (!complete(kernel, &shape, arrays));
  lay_out(kernel, &shape, arrays);
  struct Signal signal = choose_signal(kernel);
  for (int i = 0; i < ARRAYS; i++)
    fill(arrays[i].start, arrays[i].bytes, kinds[i], signal, 0, 0);
  if (kinds[A] == kernel->kind)
    add_specials(arrays[A].start, arrays[A].bytes, kernel);
  if (kernel->traits & SEEKS_ZERO_UP)
    plant_zeros(arrays[A], kinds[A], &shape);
  // A nest with no lanes has no tail to leave by.
  shape.more_lanes = shape.lanes ? below(2) * below(200) : 0;

  uint64_t words[WORDS] = {0};
  _Alignas(64) char results[SMALL];
  fill(results, SMALL, kernel->kind, (struct Signal){-0.45, 0.9, PLAIN}, 0, 0);
  kernel->run(arrays[A].origin, arrays[B].origin, arrays[OUT].origin, &shape, results, words, 0, 0);

  uint64_t hash = absorb(1, (const char *)words, sizeof words, INTEGERS);
  hash = absorb(hash, results, SMALL, kernel->kind);
  for (int i = 0; i < ARRAYS; i++)
    hash = absorb(hash, arrays[i].start, arrays[i].bytes, kinds[i]);
  outcome->hash = hash;
  outcome->count = outcome->first_output = 0;
  outcome->has_specials = false;
}
