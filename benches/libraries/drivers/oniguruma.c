#include "job.h"

// The hash function is static.
#include <regparse.c>

// Cuts the input into keys of the argument's length.
ENTRY(hash_keys) {
  // The library's tables call it through a pointer too.
  int (*volatile hash)(st_data_t) = str_end_hash;
  int *hashes = job->output;
  size_t keys = job->count / job->argument;
  for (size_t i = 0; i < keys; i++) {
    UChar *start = (UChar *)job->input + i * job->argument;
    st_str_end_key key = {start, start + job->argument};
    hashes[i] = hash((st_data_t)&key);
  }
  return keys * sizeof *hashes;
}
