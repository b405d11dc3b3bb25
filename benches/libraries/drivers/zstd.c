#include "job.h"

#include <zstd.h>

static size_t checked(size_t result) {
  REQUIRE(!ZSTD_isError(result));
  return result;
}

ENTRY(pack) {
  return checked(
      ZSTD_compress(job->output, job->capacity, job->input, job->input_bytes, job->argument));
}

ENTRY(unpack) {
  return checked(ZSTD_decompress(job->output, job->capacity, job->input, job->input_bytes));
}
