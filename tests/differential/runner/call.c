// Calls a kernel once, on fresh arrays that overlap or that touch unmapped pages.
#include "runner.h"

enum { PAGE = 1 << 16, FARTHEST_OVERLAP = 70 };

/// Each room lies between two guard pages. A spare one comes first, so that a pointer which a nest
/// moves past the start of an array stays in this object.
static _Alignas(PAGE) char memory[(1 + ROOMS) * (PAGE + ROOM) + PAGE];

char *room(int place) { return memory + (1 + place) * (PAGE + ROOM) + PAGE; }

bool guard_rooms(void) {
  for (int i = 0; i <= ROOMS; i++)
    if (mprotect(room(i) - PAGE, PAGE, PROT_NONE))
      return false;
  return true;
}

struct Span {
  char *start;
  long bytes;
  bool is_written;
};

/// How many of its own elements after the start of `a` an overlapping `out` starts.
static long overlap(const struct Kernel *kernel, struct Span a, long n) {
  long reaches[] = {FARTHEST_OVERLAP, FARTHEST_OVERLAP, 4, 2 * n + 1, 4};
  long choice = below(5), middle = choice == 4 ? a.bytes / kernel->out.size : 0;
  return middle + below(2 * reaches[choice] + 1) - reaches[choice];
}

static void lay_out(const struct Kernel *kernel, long n, struct Span spans[ARRAYS]) {
  struct Array shapes[] = {kernel->a, kernel->b, kernel->out};
  unsigned traits = kernel->traits;
  bool is_at_end = traits & SEEKS_ZERO_UP || (!(traits & SEEKS_ZERO_DOWN) && below(3) > 0);
  for (int i = 0; i < ARRAYS; i++) {
    long bytes = shapes[i].size * (n * shapes[i].stride + shapes[i].extra);
    bool is_written = i == OUT || (i == B && traits & WRITES_B);
    spans[i] = (struct Span){room(i) + (is_at_end ? ROOM - bytes : 0), bytes, is_written};
  }
  if (traits & MAY_OVERLAP && below(2)) {
    spans[A].start = room(A) + ROOM / 2;
    spans[A].is_written = true;
    spans[OUT].start = spans[A].start + kernel->out.size * overlap(kernel, spans[A], n);
  } else if (traits & WRITES_B && below(2)) {
    spans[B].start = spans[OUT].start;
  }
}

/// Keeps zeros out of integers, except that the last element that the kernel visits is usually one.
/// Returns whether it is.
static bool plant_zero(const struct Kernel *kernel, char *a, long n) {
  if (!(kernel->traits & (SEEKS_ZERO_UP | SEEKS_ZERO_DOWN)) || n == 0)
    return false;
  long size = kernel->a.size, pitch = size * kernel->a.stride;
  for (long i = 0; i < n && kernel->kind == INTEGERS; i++)
    a[i * pitch] |= 1;
  if (below(4) == 0)
    return false;
  __builtin_memset(a + (kernel->traits & SEEKS_ZERO_UP ? n - 1 : 0) * pitch, 0, size);
  return true;
}

static void absorb(struct Outcome *outcome, const char *start, long bytes, enum Kind kind) {
  for (long at = 0; at < bytes; at += kind == INTEGERS ? 1 : kind == FLOATS ? 4 : 8) {
    if (kind == INTEGERS)
      outcome->hash = scramble(outcome->hash + (unsigned char)start[at]);
    else if (kind == FLOATS)
      outcome->values[outcome->count++] = *(const float *)(start + at);
    else
      outcome->values[outcome->count++] = *(const double *)(start + at);
  }
}

void call(const struct Kernel *kernel, long n, struct Trial trial, struct Outcome *outcome) {
  if (kernel->nest) {
    call_nest(kernel, n, outcome);
    return;
  }
  enum Kind kind = kernel->kind;
  struct Span spans[ARRAYS];
  lay_out(kernel, n, spans);
  struct Signal signal = choose_signal(kernel);
  for (int i = 0; i < ARRAYS; i++)
    fill(spans[i].start, spans[i].bytes, kind, signal, trial.nudge, trial.number);
  outcome->has_specials = add_specials(spans[A].start, spans[A].bytes, kernel);
  outcome->loudest = signal.offset + signal.range;

  // With a zero to stop at, the count says nothing of how much may be read.
  bool has_zero = plant_zero(kernel, spans[A].start, n);
  long limit = has_zero && below(2) ? n + below(1000) : n;
  uint64_t words[WORDS] = {0};
  words[DIVISOR] = has_zero && n == 1 ? 0 : 1 + below(40);
  words[BOUND] = below(4000);

  _Alignas(64) char given[SMALL], results[SMALL];
  // The powers of a tiny multiplier underflow, so its guard must fail.
  double reach = below(8) ? 0.45 : below(2) ? 1e-12 : 0;
  fill(given, SMALL, kind, (struct Signal){-reach, 2 * reach, PLAIN}, trial.nudge, trial.number);
  fill(results, SMALL, kind, (struct Signal){0.5, 0.5, PLAIN}, trial.nudge, trial.number);

  if (trial.around)
    trial.around(1);
  kernel->run(spans[A].start, spans[B].start, spans[OUT].start, given, results, words, n, limit);
  if (trial.around)
    trial.around(0);

  outcome->hash = 1;
  outcome->count = 0;
  absorb(outcome, (const char *)words, sizeof words, INTEGERS);
  absorb(outcome, results, SMALL, kind);
  outcome->first_output = outcome->count;
  for (int i = 0; i < ARRAYS; i++)
    absorb(outcome, spans[i].start, spans[i].is_written ? spans[i].bytes : 0, kind);
}
