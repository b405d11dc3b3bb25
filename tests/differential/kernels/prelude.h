// The types and helpers that generated kernels are written with.
#include "../runner/kernel.h"

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef unsigned _BitInt(5) u5;
typedef _BitInt(13) i13;
typedef unsigned _BitInt(24) u24;
typedef unsigned _BitInt(48) u48;
#ifdef __SIZEOF_INT128__
typedef unsigned _BitInt(100) u100;
typedef unsigned __int128 u128;
#endif

#define VECTOR(name, lane, bytes) typedef lane name __attribute__((vector_size(bytes), aligned(4)))
VECTOR(u8x16, u8, 16);
VECTOR(u16x8, u16, 16);
VECTOR(u32x2, u32, 8);
VECTOR(u32x4, u32, 16);
VECTOR(u64x2, u64, 16);
VECTOR(floatx4, float, 16);
VECTOR(doublex2, double, 16);
// The emulator gives a scalable vector the size that the reference's has.
#ifdef __ARM_FEATURE_SVE
typedef __SVUint32_t u32xN;
#else
VECTOR(u32xN, u32, 32);
#endif

// An array of vectors is one of these, so that each may start before the last has ended.
typedef u8 Bytes4[4], Bytes8[8], Bytes16[16], Bytes32[32];

// Each of these opens a block. The reference computes exactly what is written.
#ifdef REFERENCE
#define FAST
#define REGROUPED
#else
#define FAST _Pragma("float_control(precise, off)")
#define REGROUPED _Pragma("clang fp reassociate(on)")
#endif
#define IN_ORDER _Pragma("clang fp reassociate(off)")

#define INLINE static inline __attribute__((always_inline))

// The spellings of a float minimum or maximum. In the `hasty` ones only the comparison is fast.
#define EXTREMA(T)                                                                                 \
  INLINE int is_less_##T(T a, T b) { FAST return a < b; }                                          \
  INLINE T chosen_min_##T(T a, T b) { return a < b ? a : b; }                                      \
  INLINE T chosen_max_##T(T a, T b) { return a > b ? a : b; }                                      \
  INLINE T hasty_min_##T(T a, T b) { return is_less_##T(b, a) ? b : a; }                           \
  INLINE T hasty_max_##T(T a, T b) { return is_less_##T(a, b) ? b : a; }
EXTREMA(float)
EXTREMA(double)

/// Reads `place` whatever type was stored there.
#define BYTES_OF(place)                                                                            \
  ({                                                                                               \
    __typeof__(place) copy;                                                                        \
    __builtin_memcpy(&copy, &(place), sizeof copy);                                                \
    copy;                                                                                          \
  })

__attribute__((noinline, const)) static u32 rotated(u32 x) { return x << 5 | x >> 27; }
static u32 inverted(u32 x) { return ~x; }
u32 (*callees[2])(u32) = {rotated, inverted};

// The compiler knows nothing of these values, or of where the pointers point.
long numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
static long stored_length;
static void *stored_base;
void *places[] = {&stored_length, &stored_base};
#define FORGET __asm__ volatile("" ::: "memory")

// Windows compiles an exception handler as a function of its own, so there each kernel is also
// inlined into one. There its loop cannot be skipped, so the call of `handled` shows that the
// loop was not lost.
#ifdef _WIN32
struct Arguments {
  void *a, *b, *out, *given, *results;
  u64 *words;
};
_Noreturn void throw(void);
void handled(void);
#define KERNEL __attribute__((always_inline))
#define IN_HANDLER(name)                                                                           \
  INLINE void clean_##name(struct Arguments *it) {                                                 \
    name(it->a, it->b, it->out, it->given, it->results, it->words, 1024, 1024);                    \
    handled();                                                                                     \
  }                                                                                                \
  void handler_##name(struct Arguments *given) {                                                   \
    __attribute__((cleanup(clean_##name))) struct Arguments arguments = *given;                    \
    throw();                                                                                       \
  }
#else
#define KERNEL
#define IN_HANDLER(name)
#endif
