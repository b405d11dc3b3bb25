#include "job.h"

#include <rabinkarp.h>
#include <rollsum.h>

ENTRY(rollsum) {
  Rollsum sum;
  RollsumInit(&sum);
  RollsumUpdate(&sum, job->input, job->input_bytes);
  return put_number(job, RollsumDigest(&sum));
}

ENTRY(rabin_karp) {
  rabinkarp_t sum;
  rabinkarp_init(&sum);
  rabinkarp_update(&sum, job->input, job->input_bytes);
  return put_number(job, rabinkarp_digest(&sum));
}
