// Integer code gains no branch or address that depends on its data. The data is marked as unwritten,
// so valgrind reports any: LLVM makes some of its own. It does not watch divisions, so those are
// looked for in the assembly.
// RUN: leaks() { valgrind -q $1 2>&1 | sed -n 's/.* at 0x[0-9A-F]*: \([a-z_]*\).*/\1/p' | sort -u; }
// RUN: for arch in x86-64 x86-64-v3; do
// RUN:   %clang -O2 -march=$arch -Rpass=rebalance-adds -gdwarf-4 %s -o %t 2>&1 | FileCheck %s
// RUN:   clang -O2 -march=$arch -gdwarf-4 %s -o %t.plain
// RUN:   leaks %t > %t.ours
// RUN:   leaks %t.plain > %t.theirs
// RUN:   grep -x leaky %t.ours
// RUN:   comm -23 %t.ours %t.theirs | diff - /dev/null
// RUN:   %clang -O2 -march=$arch -S %s -o %t.s
// RUN:   not grep -E '^\s+i?div' %t.s
// RUN: done
#include <stdint.h>
#include <valgrind/memcheck.h>

#define LOOP(name, T) __attribute__((weak)) T name(T s, T k, const uint16_t *in, T *out, long n)
#define EACH for (long i = 0; i < n; i++)

// CHECK-DAG: constant_time.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(modular, uint32_t) { EACH s = (s * 17 + in[i]) % 3329; return s; }
// CHECK-DAG: constant_time.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(checksum, uint32_t) { EACH s = (s + in[i]) % 65521, k = (k + s) % 65521; return s ^ k; }
// CHECK-DAG: constant_time.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(stream, uint64_t) { EACH out[i] = s = s * 48271 % 2147483647; return s; }
// CHECK-DAG: constant_time.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(keyed, uint32_t) { EACH s = s * k + in[i]; return s; }
// CHECK-DAG: constant_time.c:[[@LINE+1]]:{{.*}} blocked loop
LOOP(keyed_scan, uint64_t) { EACH out[i] = s = s * k + in[i]; return s; }
// CHECK-DAG: constant_time.c:[[@LINE+1]]:{{.*}} rebalanced polynomial
LOOP(polynomial, uint32_t) { return ((((((in[0] * k + in[1]) * k + in[2]) * k + in[3]) * k + in[4]) * k + in[5]) * k + in[6]) * k + s; }
// In these the back end may make a branch of a select, once the loop is short enough.
LOOP(chosen, uint64_t) { EACH s = s * 1000003 + (in[i] > 999 ? 77 : k); return s; }
LOOP(late_choice, uint64_t) { EACH s = (s * k > in[i] ? k : 77) + s * s + in[i] * k + in[i + 1] + in[i + 2] + in[i + 3]; return s; }
LOOP(peak, uint64_t) { EACH out[i] = s = in[i] > s ? in[i] : s; return s; }
LOOP(clamped, uint32_t) { EACH { uint32_t z = (in[i] * k >> 7) * k; s = s * s + (z < k ? z : k) + in[i + 1] + (in[i] ^ in[i + 1]) + (in[i] >> 2) + (in[i + 1] >> 3); } return s; }
LOOP(capped, uint32_t) { EACH { uint32_t z = in[i] * k * in[i + 1]; s = (s * 3 + (uint8_t)(z < 1000 ? z : 1000)) % 65521; } return s; }
LOOP(narrow, uint16_t) { EACH s = s * 31 + ((uint16_t)(in[i] * k) > n ? k : 77); return s; }
LOOP(beside, uint64_t) { uint64_t m = 0; EACH m = m > out[i] * k ? m : out[i] * k, s = s * 31 + out[i]; return s ^ m; }
// In a nest, so may it of one in the lanes' heads, their loops or their tails.
#define ROWS(head, step, tail) for (long r = 0; r < 70; r++) { uint32_t h = head; EACH h = step; out[r] = tail; } return s
#define MIX ((h ^ in[r + i]) * 16777619)
// CHECK-DAG: constant_time.c:[[@LINE+1]]:{{.*}} overlapped
LOOP(rows, uint32_t) { ROWS(k, MIX, h); }
LOOP(clamped_head, uint32_t) { ROWS(in[r] * k < s ? in[r] * k : s, MIX, h); }
LOOP(clamped_step, uint64_t) { ROWS(k, MIX < s ? MIX : s, h); }
LOOP(clamped_tail, uint32_t) { ROWS(k, MIX, s = (h + s) * s < k ? (h + s) * s : k); }
LOOP(leaky, uint64_t) { return out[s & 7]; }

uint16_t secret[1100];
uint64_t out[1100];
volatile uint64_t sink;

int main(void) {
  VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
  for (long n = 1; n < 1024; n += 37) {
#define CALL(name) sink = name(secret[0], secret[1], secret + 2, (void *)out, n)
    CALL(modular), CALL(checksum), CALL(stream), CALL(keyed);
    CALL(keyed_scan), CALL(chosen), CALL(polynomial), CALL(peak), CALL(late_choice), CALL(leaky);
    CALL(clamped), CALL(capped), CALL(narrow), CALL(beside);
    CALL(rows), CALL(clamped_head), CALL(clamped_step), CALL(clamped_tail);
  }
}
