// Runs each form with each setting, signal and buffer size, and prints a line for each case in
// which the plugin changes a result: its verdict, the form, and the two errors.
// usage: sweep SEED LENGTH
#include "designs.h"
#include "signals.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// The promise: at most this many times the original's error, plus these units in the last place
/// of the largest value that the result takes.
enum { TIMES = 4, UNITS = 8 };
/// A form that gives one result a call is run at this many lengths. Its errors are the worst of
/// those, as a filter's are the worst of its samples.
enum { LENGTHS = 12 };

/// Zero stands for one call.
static const int BUFFERS[] = {0, 100, 512};

static int length;
static Sample *signals[SIGNALS], *plain_results, *our_results;
static long double *exact_results;

/// Zeros, with more of them before the start for the forms that look back.
static void *padded(size_t size) { return (char *)calloc(ROOM + length, size) + ROOM * size; }

struct Case {
  int form, order, buffer;
  enum Signal signal;
  const Sample *coefficients;
};

/// Runs the first `n` samples through one build of the case's form, a buffer at a time.
#define RUN(build, Real, results)                                                                  \
  do {                                                                                             \
    Real state[ROOM] = {[ONE] = build[it.form].design >= TUNED};                                   \
    for (int at = 0, size = it.buffer ? it.buffer : n; at < n; at += size)                         \
      build[it.form].run(it.coefficients, state, signals[it.signal] + at, (results) + at,          \
                         n - at < size ? n - at : size, it.order);                                 \
  } while (0)

struct Errors {
  long double plain, ours, peak;
};

/// Adds a run's errors to `errors`, up to where the original is no longer finite. Unless
/// `is_needed`, it saves the reference for runs that the plugin changes. Returns whether this is
/// one.
static int measure(struct Case it, int n, int is_needed, struct Errors *errors) {
  RUN(plain, Sample, plain_results);
  RUN(ours, Sample, our_results);
  int first = plain[it.form].writes_all ? 0 : n - 1;
  int differs =
      memcmp(plain_results + first, our_results + first, (n - first) * sizeof(Sample)) != 0;
  if (!differs && !is_needed)
    return 0;
  // A sample at a time, a form that writes only its last value shows every one.
  it.buffer = plain[it.form].writes_all ? it.buffer : 1;
  RUN(exact, long double, exact_results);
  for (int i = 0; i < n && (i < first || isfinite(plain_results[i])); i++) {
    errors->peak = fmaxl(errors->peak, fabsl(exact_results[i]));
    if (i < first)
      continue;
    long double ours = fabsl(our_results[i] - exact_results[i]);
    errors->plain = fmaxl(errors->plain, fabsl(plain_results[i] - exact_results[i]));
    errors->ours = isnan(ours) ? INFINITY : fmaxl(errors->ours, ours);
  }
  return differs;
}

/// The errors of a case, in units in the last place.
struct Verdict {
  int differs;
  long double plain, ours;
};

static struct Verdict judge(struct Case it, int is_needed) {
  struct Errors errors = {0};
  struct Verdict verdict = {.differs = measure(it, length, is_needed, &errors)};
  if (!verdict.differs && !is_needed)
    return verdict;
  for (int run = 1; run < (plain[it.form].writes_all ? 1 : LENGTHS); run++)
    measure(it, length * run / LENGTHS + run, 1, &errors);
  // Below the normal numbers, the last place no longer shrinks.
  long double peak = fmaxl(errors.peak, sizeof(Sample) == 4 ? FLT_MIN : DBL_MIN);
  long double unit = ldexpl(sizeof(Sample) == 4 ? FLT_EPSILON : DBL_EPSILON, ilogbl(peak));
  verdict.plain = errors.plain / unit, verdict.ours = errors.ours / unit;
  return verdict;
}

static int holds(long double plain, long double ours) { return ours <= TIMES * plain + UNITS; }

static void report(struct Case it, const char *label) {
  struct Verdict verdict = judge(it, 0);
  if (!verdict.differs)
    return;
  const char *word = holds(verdict.plain, verdict.ours) ? "ok" : "WRONG";
  // On an input that repeats exactly, the original can lock into a cycle in which its errors
  // cancel. Rounding the state between calls breaks that, and leaves the error that is usual for a
  // tone.
  if (!holds(verdict.plain, verdict.ours) && repeats(it.signal) && it.buffer) {
    struct Case usual = it;
    usual.signal = TONE;
    word = holds(judge(usual, 1).plain, verdict.ours) ? "unlocked" : word;
  }
  printf("%s %s %.3Lg -> %.3Lg units, %s, on %s, in buffers of %d\n", word, plain[it.form].name,
         verdict.plain, verdict.ours, label, SIGNAL_NAMES[it.signal],
         it.buffer ? it.buffer : length);
}

int main(int count, char **arguments) {
  if (count != 3)
    return 2;
  length = atoi(arguments[2]);
  uint64_t seed = strtoull(arguments[1], 0, 10);
  for (enum Signal signal = 0; signal < SIGNALS; signal++)
    make_signal(signal, &seed, signals[signal] = padded(sizeof(Sample)), length);
  plain_results = padded(sizeof(Sample)), our_results = padded(sizeof(Sample));
  exact_results = padded(sizeof(long double));

  for (int form = 0; plain[form].name; form++)
    for (int setting = 0; setting < settings(plain[form].design); setting++) {
      // An order that is known only at run time takes each even value in turn.
      int order = plain[form].order ? plain[form].order : 2 + setting % 4 * 2;
      Sample c[ROOM] = {0};
      char label[ROOM];
      if (!design(plain[form].design, order, setting, c, label))
        continue;
      for (enum Signal signal = 0; signal < SIGNALS; signal++)
        for (size_t size = 0; size < sizeof BUFFERS / sizeof *BUFFERS; size++)
          report((struct Case){form, order, BUFFERS[size], signal, c}, label);
    }
}
