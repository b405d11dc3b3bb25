// No target gains a call to a library routine, which a freestanding program could not link.
// RUN: for target in "thumbv6m-none-eabi" "thumbv7em-none-eabihf -mcpu=cortex-m4" "thumbv7m-none-eabi" \
// RUN:     "armv7a-linux-gnueabihf -mcpu=cortex-a9" "riscv32 -march=rv32i" "riscv32 -march=rv32imafc" \
// RUN:     "riscv64 -march=rv64i" "riscv64 -march=rv64gc" i686-linux-gnu powerpc-linux-gnu msp430 wasm32; do
// RUN:   clang --target=$target -O2 -ffast-math -ffunction-sections -S %s -o %t.plain.s
// RUN:   %clang --target=$target -O2 -ffast-math -ffunction-sections -S %s -o %t.s
// RUN:   calls() { awk '/^[a-z_0-9]+:/ { name = $1 } match($0, /__[a-z]+_?[a-z0-9]+/) { print name, substr($0, RSTART, RLENGTH) }' $1 | sed /__stack/d | sort -u; }
// RUN:   comm -23 <(calls %t.s) <(calls %t.plain.s) | diff - /dev/null
// RUN: done
// Those that have the instructions still gain.
// RUN: %clang --target=riscv32 -march=rv32imc -O2 -Rpass=rebalance-adds -S %s -o %t.s 2>&1 | FileCheck %s
// RUN: %clang --target=thumbv7em-none-eabi -O2 -Rpass=rebalance-adds -S %s -o %t.s 2>&1 | FileCheck %s
typedef __UINT32_TYPE__ u32;
typedef __UINT64_TYPE__ u64;
#define EACH for (int i = 0; i < n; i++)

u32 shifts(const unsigned char *p, int n) { u32 h = 0; EACH h = h * 33 + p[i]; return h; }
// CHECK: library_calls.c:[[@LINE+1]]:{{.*}} blocked loop
u32 hash(const unsigned char *p, int n) { u32 h = 0; EACH h = h * 1000003 + p[i]; return h; }
u64 wide(const unsigned char *p, int n) { u64 h = 0; EACH h = (h << 5) + h + p[i]; return h; }
u32 modular(u32 s, const unsigned short *c, int n) { EACH s = (s * 17 + c[i]) % 3329; return s; }
u32 thirds(const unsigned char *p, const unsigned char *end) { u32 h = 0; for (; p < end; p += 3) h = h * 33 + *p; return h; }
u32 strided(const unsigned char *p, int n, int step) { u32 h = 0; for (int i = 0; i < n; i += step) h = h * 33 + p[i]; return h; }
u32 narrow(const unsigned char *p, u64 n) { u32 h = 0; for (u64 i = 0; i <= n; i += 3) h = h * 33 + p[i]; return h; }
void spread(u32 *out, const u32 *in, int n) { u32 h = 0; EACH out[3 * i] = h = h * 33 + in[i]; }
u32 unrolled(const unsigned char *p, u32 h) { return ((((((h * 33 + p[0]) * 33 + p[1]) * 33 + p[2]) * 33 + p[3]) * 33 + p[4]) * 33 + p[5]); }
float average(float s, float a, const float *x, int n) { EACH s = s * a + x[i]; return s; }
double precise(double s, double a, const double *x, int n) { EACH s = s * a + x[i]; return s; }
#define MIN(a, b) ((a) < (b) ? (a) : (b))
float least(float m, float b, float c, float d, float e) { m = MIN(m, b), m = MIN(m, c), m = MIN(m, d); return MIN(m, e); }
