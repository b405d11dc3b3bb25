// A generic x86-64 build asks the processor once, and is right whatever that answers.
// SINCE: 15
// RUN: on() { qemu-x86_64 -cpu "$@" 2>/dev/null; }
// RUN: everywhere() { for cpu in qemu64 Nehalem SandyBridge Haswell,-xsave Haswell max; do on $cpu "$@"; done; }
// RUN: %clang -O2 -Rpass=rebalance-adds -c -x c %S/../hosts/hash.h -o %t.o 2>&1 | FileCheck %s
// CHECK: blocked loop {{.*}}, on a processor with AVX2

// It takes no library, constructor or ifunc.
// RUN: llvm-nm --undefined-only %t.o | count 0
// RUN: llvm-readelf --sections --symbols %t.o | not grep -E 'IFUNC|init_array|ctors'

// The answer is 1 unless the processor has AVX2 and the system saves its registers.
// RUN: llvm-objcopy --globalize-symbol=espalier.avx2 %t.o %t.open.o
// RUN: clang -O1 -pthread -DANSWER %s %t.open.o -o %t
// RUN: everywhere %t | paste -s -d ' ' | grep -x '1 1 1 1 2 2'
// With a false answer an old processor meets the fast path, which shows that it runs.
// RUN: not --crash qemu-x86_64 -cpu Nehalem %t lie 2>/dev/null

// RUN: %clang -O2 -fPIC -shared -nostdlib -Wl,--no-undefined -x c %S/../hosts/hash.h -o %t.so
// RUN: clang -O1 -pthread %s %t.so -o %t
// RUN: everywhere %t

// RUN: for lto in full thin; do
// RUN:   %clang -O2 -flto=$lto -fuse-ld=lld -Wl,--load-pass-plugin=%plugin -pthread %s -x c %S/../hosts/hash.h -o %t
// RUN:   llvm-objdump -d %t | grep ymm >/dev/null
// RUN:   everywhere %t
// RUN: done
#include <pthread.h>
#include <stdio.h>

#define main check
#include "../hosts/check.h"
#undef main

extern char answer __asm__("espalier.avx2");
unsigned char zeros[500];

static void *hash_zeros(void *unused) { return (char *)unused + hash(zeros, sizeof zeros); }

int main(int count, char **arguments) {
#ifdef ANSWER
  answer = count > 1 ? 2 : answer;
#endif
  // Several threads may be the first to ask.
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], NULL, hash_zeros, NULL);
  for (int i = 0; i < 4; i++) {
    void *result;
    if (pthread_join(threads[i], &result) || result)
      return 1;
  }
#ifdef ANSWER
  printf("%d\n", answer);
#endif
  return check();
}
