// Serial loops from SILK, the speech half of Opus.
#include "job.h"

#include <resampler_private.h>

// The noise generator is static.
#include <CNG.c>

// A high-pass filter.
ENTRY(biquad) {
  const opus_int32 zeros[] = {266000000, -532000000, 266000000}, poles[] = {-531900000, 263600000};
  opus_int32 state[2] = {0};
  silk_biquad_alt_stride1(job->input, zeros, poles, state, job->output, job->count);
  return job->count * sizeof(opus_int16);
}

// A low-pass filter.
ENTRY(all_pole) {
  const opus_int16 poles[] = {16000, -12000};
  opus_int32 state[2] = {0};
  silk_resampler_private_AR2(state, job->output, job->input, poles, job->count);
  return job->count * sizeof(opus_int32);
}

ENTRY(comfort_noise) {
  opus_int32 seed = job->count;
  silk_CNG_exc(job->output, (opus_int32 *)job->input, job->count, &seed);
  return put(job, job->count * sizeof seed, &seed, sizeof seed);
}
