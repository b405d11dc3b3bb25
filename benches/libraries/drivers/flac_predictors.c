// libFLAC's predictors on one block of the left channel. The argument is the order.
#include "job.h"

#include <private/fixed.h>
#include <private/lpc.h>

enum { BLOCK = 4096, PRECISION = 12 };

// What a decoder has read from the stream when it restores a block.
struct subframe {
  FLAC__int32 coefficients[FLAC__MAX_LPC_ORDER];
  int shift;
  FLAC__int32 samples[BLOCK]; // The first `order` are samples, and the rest residuals.
};

static struct subframe *start_subframe(const struct job *job, FLAC__int32 *signal) {
  REQUIRE(job->count == BLOCK);
  const int16_t *frames = job->input;
  struct subframe *subframe = job->output;
  for (size_t i = 0; i < BLOCK; i++)
    subframe->samples[i] = signal[i] = frames[2 * i];
  return subframe;
}

ENTRY(lpc_residual) {
  FLAC__int32 signal[BLOCK];
  struct subframe *out = start_subframe(job, signal);
  uint32_t order = job->argument;

  FLAC__real real[BLOCK], predictors[FLAC__MAX_LPC_ORDER][FLAC__MAX_LPC_ORDER];
  double autocorrelation[FLAC__MAX_LPC_ORDER + 1], errors[FLAC__MAX_LPC_ORDER];
  for (size_t i = 0; i < BLOCK; i++)
    real[i] = signal[i];
  FLAC__lpc_compute_autocorrelation(real, BLOCK, order + 1, autocorrelation);
  FLAC__lpc_compute_lp_coefficients(autocorrelation, &order, predictors, errors);
  REQUIRE(order == (uint32_t)job->argument);
  REQUIRE(FLAC__lpc_quantize_coefficients(predictors[order - 1], order, PRECISION,
                                          out->coefficients, &out->shift) == 0);
  FLAC__lpc_compute_residual_from_qlp_coefficients(signal + order, BLOCK - order, out->coefficients,
                                                   order, out->shift, out->samples + order);
  return sizeof *out;
}

ENTRY(fixed_residual) {
  FLAC__int32 signal[BLOCK];
  struct subframe *out = start_subframe(job, signal);
  uint32_t order = job->argument;
  FLAC__fixed_compute_residual(signal + order, BLOCK - order, order, out->samples + order);
  return sizeof *out;
}

// Copies the first samples, and returns where the restored ones go.
static FLAC__int32 *warm_up(const struct job *job) {
  const struct subframe *in = job->input;
  put(job, 0, in->samples, job->argument * sizeof *in->samples);
  return (FLAC__int32 *)job->output + job->argument;
}

static size_t restore_with(const struct job *job, __typeof__(FLAC__lpc_restore_signal) *restore) {
  const struct subframe *in = job->input;
  uint32_t order = job->argument;
  restore(in->samples + order, BLOCK - order, in->coefficients, order, in->shift, warm_up(job));
  return sizeof in->samples;
}

ENTRY(lpc_restore) { return restore_with(job, FLAC__lpc_restore_signal); }

ENTRY(lpc_restore_wide) { return restore_with(job, FLAC__lpc_restore_signal_wide); }

ENTRY(fixed_restore) {
  const struct subframe *in = job->input;
  uint32_t order = job->argument;
  FLAC__fixed_restore_signal(in->samples + order, BLOCK - order, order, warm_up(job));
  return sizeof in->samples;
}
