#include "job.h"

#include <mbedtls/md5.h>
#include <mbedtls/sha1.h>
#include <mbedtls/sha256.h>
#include <mbedtls/sha512.h>

ENTRY(md5) {
  REQUIRE(mbedtls_md5_ret(job->input, job->input_bytes, job->output) == 0);
  return 16;
}

ENTRY(sha1) {
  REQUIRE(mbedtls_sha1_ret(job->input, job->input_bytes, job->output) == 0);
  return 20;
}

// The argument is the digest's length in bits.
ENTRY(sha2) {
  if (job->argument == 256)
    REQUIRE(mbedtls_sha256_ret(job->input, job->input_bytes, job->output, 0) == 0);
  else
    REQUIRE(mbedtls_sha512_ret(job->input, job->input_bytes, job->output, 0) == 0);
  return job->argument / 8;
}
