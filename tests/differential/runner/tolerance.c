// Measures how far regrouping may move the floats of a call.
//
// A loop can magnify rounding without bound, above all one that reads its own output. It does the
// same to nudged inputs and to other rounding modes, so trials with those say how much to allow.
#include "runner.h"

#include <fenv.h>
#include <math.h>

/// A call may stray `MARGIN` times as far as its trials do in all.
enum { TRIALS = 4, MARGIN = 3 };

/// The roundings that are allowed besides: to a textbook kernel, and to any other.
enum { FEW = 8, MANY = 256 };

/// A tolerance of more than this share of the largest result would pass a wrong one too.
static const double WIDEST = 0.02;

static int rounding_mode, raised;

static void watch(int is_before) {
  if (is_before)
    feclearexcept(FE_ALL_EXCEPT);
  else
    raised |= fetestexcept(FE_INVALID | FE_OVERFLOW);
  fesetround(is_before ? rounding_mode : FE_TONEAREST);
}

static double largest(const struct Outcome *outcome) {
  double most = 0;
  for (long i = 0; i < outcome->count; i++)
    most = isfinite(outcome->values[i]) ? fmax(most, fabs(outcome->values[i])) : most;
  return most;
}

static double distance(const struct Outcome *from, const struct Outcome *to) {
  double most = 0;
  for (long i = 0; i < from->count; i++) {
    double a = from->values[i], b = to->values[i];
    if (a != b && !(isnan(a) && isnan(b)))
      most = isfinite(a - b) ? fmax(most, fabs(a - b)) : INFINITY;
  }
  return most;
}

static double by_trials(const struct Kernel *kernel, long n, uint64_t start,
                        const struct Outcome *outcome) {
  // A textbook kernel must keep the differences of its inputs exact, so those are not nudged.
  bool is_textbook = kernel->traits & TEXTBOOK;
  double share = (is_textbook ? FEW : MANY) * epsilon(kernel);
  double input_share = FEW * (kernel->kind == FLOATS ? FLT_EPSILON : DBL_EPSILON);
  double size = largest(outcome) + 1, tolerance = share * size + input_share * outcome->loudest;
  for (int number = 1; number <= (is_textbook ? 2 : TRIALS); number++) {
    static struct Outcome other;
    seed = start;
    rounding_mode = number % 2 ? FE_UPWARD : FE_DOWNWARD;
    call(kernel, n, (struct Trial){number, is_textbook ? 0 : share, watch}, &other);
    tolerance += MARGIN * distance(outcome, &other);
  }
  return tolerance <= WIDEST * fmax(size, outcome->loudest) ? tolerance : NAN;
}

double call_for_tolerance(const struct Kernel *kernel, long n, struct Outcome *outcome) {
  uint64_t start = seed;
  rounding_mode = FE_TONEAREST;
  raised = 0;
  call(kernel, n, (struct Trial){.around = watch}, outcome);
  double tolerance = kernel->traits & REGROUPS ? by_trials(kernel, n, start, outcome) : 0;
  // Only strict code says what a new NaN or infinity leads to.
  return raised && kernel->traits & (REGROUPS | NO_NANS | NO_INFINITIES) ? NAN : tolerance;
}
