// A times-33 hash in a long that folds case as it goes.
// race: bytes int
// remark: blocked loop
// unless: 14/x86-64 14/x86-64-v3
#include <stddef.h>

static inline int lower(int c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; }

void kernel(const char *key, unsigned long *result, size_t len) {
  unsigned long hash = 5381;
  while (len--)
    hash = ((hash << 5) + hash) + lower(*key++);
  *result = hash;
}
