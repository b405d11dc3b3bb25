#include "job.h"

#include <zlib.h>

ENTRY(adler) { return put_number(job, adler32(1, job->input, job->input_bytes)); }

ENTRY(crc) { return put_number(job, crc32(0, job->input, job->input_bytes)); }

ENTRY(pack) {
  uLongf bytes = job->capacity;
  REQUIRE(compress2(job->output, &bytes, job->input, job->input_bytes, job->argument) == Z_OK);
  return bytes;
}

ENTRY(unpack) {
  uLongf bytes = job->capacity;
  REQUIRE(uncompress(job->output, &bytes, job->input, job->input_bytes) == Z_OK);
  return bytes;
}
