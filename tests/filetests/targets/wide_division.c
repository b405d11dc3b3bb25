// A 64-bit division by a constant stays a multiplication when its loop is put in vectors.
// RUN: for target in "i686-linux-gnu -msse2" "armv7a-none-eabihf -mfpu=neon" "s390x-linux-gnu -march=z15" \
// RUN:     "aarch64-linux-gnu -march=armv9-a"; do
// RUN:   clang --target=$target -O2 -ffreestanding -S %s -o %t.plain.s
// RUN:   %clang --target=$target -O2 -ffreestanding -Rpass=rebalance-adds -S %s -o %t.s 2>&1 | FileCheck %s
// RUN:   divisions() { awk '/^[a-z][a-z.0-9]*:/ { name = $1; sub(/[.:].*/, "", name) } /__umoddi3|uldivmod|dlgr|udiv/ { print name }' $1 | sort -u; }
// RUN:   comm -23 <(divisions %t.s) <(divisions %t.plain.s) | diff - /dev/null
// RUN: done
// CHECK: blocked loop
typedef unsigned long long u64;
#define EACH for (long i = 0; i < n; i++)

u64 digits(const u64 *p, long n, u64 h) { EACH h = h * 31 + p[i] % 10; return h; }
unsigned modular(const unsigned short *p, long n, unsigned s) { EACH s = (s * 17 + p[i]) % 3329; return s; }
unsigned hash(const unsigned char *p, long n, unsigned h) { EACH h = h * 1000003 + p[i]; return h; }
