// Calls each kernel at many lengths, and writes a record of each call for `calls.rs` to read.
#include "runner.h"

enum { CALLS = 24, LONGEST = 16384 };

/// Regrouped, a running sum may fall by this many roundings.
enum { SLIP = 4 };

/// It is followed by `count` floats, as `double`.
struct Record {
  uint32_t kernel, n, count;
  uint8_t is_delicate, ignores_zero_signs, falls, unused;
  uint64_t hash;
  double tolerance;
};

static long length(const struct Kernel *kernel, int number) {
  if (number < 3)
    return number;
  // Errors that pile up show only in a long run.
  if (kernel->traits & TEXTBOOK && number >= CALLS - 4)
    return LONGEST - below(LONGEST / 2);
  return number % 3 ? below(20L * number) : 32 * below(12) + below(3);
}

static bool falls(const struct Kernel *kernel, const struct Outcome *outcome) {
  const double *sums = outcome->values;
  for (long i = outcome->first_output + 1; i < outcome->count; i++)
    if (sums[i] < sums[i - 1] * (1 - SLIP * epsilon(kernel)))
      return true;
  return false;
}

static bool put(const void *start, long bytes) {
  for (long done = 0, more; done < bytes; done += more)
    if ((more = write(1, (const char *)start + done, bytes - done)) <= 0)
      return false;
  return true;
}

static bool report(int index, int number) {
  const struct Kernel *kernel = &kernels[index];
  seed = 0x9e3779b97f4a7c15u * (uint64_t)(1 + index * CALLS + number);
  long n = length(kernel, number);
  static struct Outcome outcome;
  struct Record record = {.kernel = index, .n = n};
#ifdef REFERENCE
  record.tolerance = call_for_tolerance(kernel, n, &outcome);
#else
  call(kernel, n, (struct Trial){0}, &outcome);
#endif
  unsigned traits = kernel->traits;
  record.count = outcome.count;
  record.is_delicate = traits & REGROUPS && (traits & TEXTBOOK || outcome.has_specials);
  record.ignores_zero_signs = (traits & (REGROUPS | NO_SIGNED_ZEROS)) != 0;
  record.falls = traits & RISES && falls(kernel, &outcome);
  record.hash = outcome.hash;
  return put(&record, sizeof record) && put(outcome.values, outcome.count * sizeof(double));
}

/// The argument is the number of calls to leave out, so that a run can go on after a crash.
int main(int count, char **arguments) {
  if (count != 2 || !guard_rooms())
    return 1;
  int place = 0;
  for (const char *digit = arguments[1]; *digit; digit++)
    place = 10 * place + *digit - '0';
  for (; place < kernel_count * CALLS; place++)
    if (!report(place / CALLS, place % CALLS))
      return 1;
  return 0;
}
