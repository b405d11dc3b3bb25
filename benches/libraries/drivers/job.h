// What the benchmark hands to a driver. A driver only calls its library: it does no work of its own
// that is worth timing.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct job {
  const void *input;
  size_t input_bytes;
  void *output;
  size_t capacity;
  size_t count; // Of the row's bytes, frames or numbers, before any preparation.
  int argument;
};

// Defines a function for corpus.toml to name. It returns how many bytes it wrote.
#define ENTRY(name) __attribute__((visibility("default"))) size_t name(const struct job *job)

#define REQUIRE(condition)                                                                         \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                      \
      exit(1);                                                                                     \
    }                                                                                              \
  } while (0)

// Writes `bytes` at `offset` in the output, and returns where they end.
static inline size_t put(const struct job *job, size_t offset, const void *data, size_t bytes) {
  REQUIRE(offset + bytes <= job->capacity);
  memcpy((char *)job->output + offset, data, bytes);
  return offset + bytes;
}

// Makes one number the whole output.
static inline size_t put_number(const struct job *job, uint64_t number) {
  return put(job, 0, &number, sizeof number);
}
