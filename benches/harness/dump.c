// Runs one build of a kernel at several lengths and prints the raw output of each.
// It is a program of its own so that it can run under an emulator, and crash alone.
// usage: dump KERNEL.so INPUT_FILE [LENGTH OUTPUT_BYTES]...
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef void Kernel(const void *in, void *out, size_t n);

enum { ALIGNMENT = 64 };

static void require(int holds, const char *what) {
  if (holds)
    return;
  perror(what);
  exit(1);
}

int main(int argc, char **argv) {
  if (argc < 3 || argc % 2 == 0) {
    fputs("usage: dump KERNEL.so INPUT_FILE [LENGTH OUTPUT_BYTES]...\n", stderr);
    return 2;
  }
  void *library = dlopen(argv[1], RTLD_NOW);
  Kernel *kernel = library ? (Kernel *)dlsym(library, "kernel") : NULL;
  if (!kernel) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }

  // Read-only, so that a stray store to the input is a crash.
  int file = open(argv[2], O_RDONLY);
  require(file >= 0, argv[2]);
  const void *in = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
  require(in != MAP_FAILED, argv[2]);

  for (int i = 3; i < argc; i += 2) {
    size_t n = strtoull(argv[i], NULL, 10), bytes = strtoull(argv[i + 1], NULL, 10);
    void *out = NULL;
    require(posix_memalign(&out, ALIGNMENT, bytes) == 0, "output buffer");
    kernel(in, memset(out, 0, bytes), n);
    require(fwrite(out, 1, bytes, stdout) == bytes, "standard output");
    free(out);
  }
  return 0;
}
