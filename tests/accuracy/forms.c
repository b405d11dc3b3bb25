// Float code as programmers write it. It is built three times, as the list `BUILD`: by clang, by
// clang with the plugin, and in `long double` for reference.
#include "forms.h"

#ifdef EXACT
typedef long double Real;
typedef ExactForm Row;
#else
typedef Sample Real;
typedef Form Row;
#endif

#define PARAMETERS const Sample *c, Real *state, const Sample *x, Real *y, int n, int order
#define FORM(name) static inline __attribute__((always_inline)) void name(PARAMETERS)
#define EACH for (int i = 0; i < n; i++)
#define UP(k, from, to) for (int k = from; k < to; k++)
#define DOWN(k, from, to) for (int k = to - 1; k >= from; k--)
/// Locals for the coefficients and the state, which a fixed order turns into registers.
#define ENTER(count)                                                                               \
  Real b[2 * MOST_ORDER + 4], *a = b + MOST_ORDER + 1, s[2 * MOST_ORDER + 2];                      \
  UP(k, 0, 2 * MOST_ORDER + 4) b[k] = c[k];                                                        \
  UP(k, 0, count) s[k] = state[k];                                                                 \
  (void)a
#define LEAVE(count) UP(k, 0, count) state[k] = s[k]

FORM(direct_1) {
  ENTER(2 * order);
  EACH {
    Real in = x[i], out = b[0] * in;
    UP(k, 0, order) out += b[k + 1] * s[k] - a[k + 1] * s[order + k];
    DOWN(k, 1, 2 * order) s[k] = s[k - 1];
    s[0] = in, y[i] = s[order] = out;
  }
  LEAVE(2 * order);
}

FORM(direct_2) {
  ENTER(order);
  EACH {
    Real w = x[i], out = 0;
    UP(k, 0, order) w -= a[k + 1] * s[k], out += b[k + 1] * s[k];
    DOWN(k, 1, order) s[k] = s[k - 1];
    s[0] = w, y[i] = b[0] * w + out;
  }
  LEAVE(order);
}

FORM(transposed) {
  ENTER(order);
  s[order] = 0;
  EACH {
    Real in = x[i], out = b[0] * in + s[0];
    UP(k, 0, order) s[k] = b[k + 1] * in - a[k + 1] * out + s[k + 1];
    y[i] = out;
  }
  LEAVE(order);
}

/// As in a textbook: the state is the arrays themselves, which start with zeros.
FORM(arrays) {
  (void)state;
  EACH {
    Real out = (Real)c[0] * x[i];
    UP(k, 1, order + 1) out += (Real)c[k] * x[i - k] - c[MOST_ORDER + 1 + k] * y[i - k];
    y[i] = out;
  }
}

FORM(all_pole) {
  ENTER(order);
  EACH {
    Real out = b[0] * x[i];
    UP(k, 0, order) out -= a[k + 1] * s[k];
    DOWN(k, 1, order) s[k] = s[k - 1];
    s[0] = out;
  }
  y[n - 1] = s[0];
  LEAVE(order);
}

FORM(sections) {
  ENTER(order);
  EACH {
    Real in = x[i];
    UP(k, 0, order / 2) {
      Real out = b[5 * k] * in + s[2 * k];
      s[2 * k] = b[5 * k + 1] * in - b[5 * k + 3] * out + s[2 * k + 1];
      s[2 * k + 1] = b[5 * k + 2] * in - b[5 * k + 4] * out;
      in = out;
    }
    y[i] = in;
  }
  LEAVE(order);
}

/// A call for each sample, with the state in memory.
static __attribute__((noinline)) Real tick(const Sample *c, Real *s, Real in) {
  Real w = in - c[3] * s[0] - c[4] * s[1], out = c[0] * w + c[1] * s[0] + c[2] * s[1];
  s[1] = s[0], s[0] = w;
  return out;
}

FORM(ticks) {
  EACH {
    y[i] = x[i];
    UP(k, 0, order / 2) y[i] = tick(c + 5 * k, state + 2 * k, y[i]);
  }
}

FORM(lattice) {
  ENTER(order + 1);
  EACH {
    Real f = x[i], out = 0;
    DOWN(k, 0, order) f -= b[k] * s[k], s[k + 1] = b[k] * f + s[k];
    s[0] = f;
    UP(k, 0, order + 1) out += a[k] * s[k];
    y[i] = out;
  }
  LEAVE(order + 1);
}

/// A form of up to four variables that runs `step` on each `in`, and writes the value `out`.
#define STEP(name, step, out)                                                                      \
  FORM(name) {                                                                                     \
    ENTER(4);                                                                                      \
    (void)order;                                                                                   \
    EACH {                                                                                         \
      Real in = x[i], t;                                                                           \
      step;                                                                                        \
      y[i] = out, (void)in, (void)t;                                                               \
    }                                                                                              \
    LEAVE(4);                                                                                      \
  }
/// The same, but it writes only the last value.
#define FOLD(name, step)                                                                           \
  FORM(name) {                                                                                     \
    ENTER(4);                                                                                      \
    (void)order;                                                                                   \
    EACH {                                                                                         \
      Real in = x[i], t;                                                                           \
      step;                                                                                        \
      (void)in, (void)t;                                                                           \
    }                                                                                              \
    y[n - 1] = s[0];                                                                               \
    LEAVE(4);                                                                                      \
  }
/// The second-order step with the poles' cosine doubled in `k`.
#define RESONATE(k, in) (t = (in) + (k) * s[0] - s[1], s[1] = s[0], s[0] = t)

STEP(average, s[0] += b[ALPHA] * (in - s[0]), s[0])
STEP(weighted, s[0] = b[ALPHA] * in + (1 - b[ALPHA]) * s[0], s[0])
STEP(deviation, s[0] += b[ALPHA] * (in - s[0]), in - s[0])
STEP(two_averages, (s[0] += b[ALPHA] * (in - s[0]), s[1] += b[ALPHA] * (s[0] - s[1])), s[1])
STEP(dc_blocker, (s[0] = in - s[1] + b[KEEP] * s[0], s[1] = in), s[0])
STEP(rc_high_pass, (s[0] = b[KEEP] * (s[0] + in - s[1]), s[1] = in), s[0])
STEP(tracker, (s[0] += s[1], t = in - s[0], s[0] += b[ALPHA] * t, s[1] += b[SINE] / 8 * t), s[1])
STEP(chamberlin,
     (s[0] += b[CHAMBERLIN] * s[1], t = in - s[0] - b[DAMPING] * s[1], s[1] += b[CHAMBERLIN] * t),
     t)
STEP(trapezoid,
     (t = (s[0] + b[TANGENT] * (in - s[1])) / (1 + b[TANGENT] * (b[TANGENT] + b[DAMPING])),
      s[0] = 2 * t - s[0], t = s[1] + b[TANGENT] * t, s[1] = 2 * t - s[1]),
     t)
STEP(oscillator, (t = 2 * b[COSINE] * s[ONE] - s[0], s[0] = s[ONE], s[ONE] = t), t)
STEP(resonator, RESONATE(2 * b[COSINE], in), s[0])
STEP(rotation,
     (t = b[COSINE] * s[0] - b[SINE] * s[1], s[1] = b[SINE] * s[0] + b[COSINE] * s[1] + in,
      s[0] = t),
     s[0])
STEP(ringing,
     (t = b[COSINE] * s[0] - b[SINE] * s[1],
      s[1] = b[KEEP] * (b[SINE] * s[0] + b[COSINE] * s[1]) + in, s[0] = b[KEEP] * t),
     s[0])
FOLD(goertzel, RESONATE(2 * b[COSINE], in))
FOLD(last_average, s[0] += b[ALPHA] * (in - s[0]))

FOLD(clenshaw, RESONATE(2 * b[0], in))
FOLD(horner, s[0] = s[0] * b[0] + in)
FOLD(series, (s[0] += s[ONE] * in, s[ONE] *= b[0]))
STEP(leaky, s[0] = s[0] * b[0] + in, s[0])
STEP(loan, s[0] += s[0] * (b[0] - 1) - in, s[0])
STEP(decay, s[ONE] *= b[0], s[ONE])

STEP(running_sum, s[0] += in, s[0])
STEP(ramp, s[0] += b[0], s[0])
STEP(double_sum, (s[0] += in, s[1] += s[0]), s[1])
STEP(moving_sum, s[0] += in - x[i - 16], s[0])
STEP(running_product, s[ONE] *= in, s[ONE])
FOLD(sum_until, if (in == 12345) break; s[0] += in)
FOLD(energy_until, if (in == 12345) break; s[0] += in * in)
FOLD(alternation, s[0] = in - s[0])
FOLD(comb, (t = in - s[0] - s[1] - s[2], s[2] = s[1], s[1] = s[0], s[0] = t))

/// An expression of the latest samples `p[0]`, `p[-1]`, ..., in a function of its own.
#define TREE(name, value)                                                                          \
  static __attribute__((noinline)) Real name##_at(const Sample *c, const Sample *p) {              \
    (void)c;                                                                                       \
    return value;                                                                                  \
  }                                                                                                \
  FORM(name) {                                                                                     \
    (void)state, (void)order;                                                                      \
    EACH y[i] = name##_at(c, x + i);                                                               \
  }
/// The same in a loop that waits for each result, as it must for a dear guard to pay.
#define AWAITED(name, value)                                                                       \
  FORM(name) {                                                                                     \
    (void)c, (void)state, (void)order;                                                             \
    const Sample *p = x;                                                                           \
    EACH p += (y[i] = value) != (Real)12345.678;                                                   \
  }
#define P(k) ((Real)p[-k])
#define HORNER(k, higher) ((higher) * P(0) + c[k])

TREE(differences, P(0) - P(1) + P(2) / 1024 + P(3) / 512 + P(4) / 256 + P(5) / 128 + P(6) / 64)
TREE(alternating, P(0) - P(1) + P(2) - P(3) + P(4) - P(5) + P(6) - P(7) + P(8) - P(9))
TREE(product, P(0) * P(1) * P(2) * P(3) * P(4) * P(5) * P(6) * P(7) * P(8) * P(9))
AWAITED(polynomial,
        HORNER(0,
               HORNER(1, HORNER(2, HORNER(3, HORNER(4, HORNER(5, HORNER(6, HORNER(7, c[8])))))))))

/// Taylor's series for `exp(4x)`, whose terms cancel below zero.
#define TAYLOR(factorial, higher) ((higher) * (4 * P(0)) + (Sample)(1.0 / (factorial)))
#define TAYLOR_9 TAYLOR(362880, TAYLOR(3628800, TAYLOR(39916800, (Sample)(1.0 / 479001600))))
#define TAYLOR_5 TAYLOR(120, TAYLOR(720, TAYLOR(5040, TAYLOR(40320, TAYLOR_9))))
AWAITED(exponential, TAYLOR(1, TAYLOR(1, TAYLOR(2, TAYLOR(6, TAYLOR(24, TAYLOR_5))))))

/// Each filter has every order as a constant, and one that is known only at run time.
#define ORDERS(EMIT, name, design, all)                                                            \
  EMIT(name, design, 1, all)                                                                       \
  EMIT(name, design, 3, all)                                                                       \
  EMIT(name, design, 5, all) EMIT(name, design, 7, all) EVEN_ORDERS(EMIT, name, design, all)
#define EVEN_ORDERS(EMIT, name, design, all)                                                       \
  EMIT(name, design, 2, all)                                                                       \
  EMIT(name, design, 4, all)                                                                       \
  EMIT(name, design, 6, all) EMIT(name, design, 8, all) EMIT(name, design, 0, all)
// clang-format off
#define ALL_FORMS(EMIT) \
  ORDERS(EMIT, direct_1, DIRECT, 1) \
  ORDERS(EMIT, direct_2, DIRECT, 1) \
  ORDERS(EMIT, transposed, DIRECT, 1) \
  ORDERS(EMIT, arrays, DIRECT, 1) \
  ORDERS(EMIT, all_pole, DIRECT, 0) \
  ORDERS(EMIT, lattice, LATTICE, 1) \
  EVEN_ORDERS(EMIT, sections, SECTIONS, 1) \
  EMIT(ticks, SECTIONS, 4, 1) \
  EMIT(average, TUNED, 1, 1) \
  EMIT(weighted, TUNED, 1, 1) \
  EMIT(deviation, TUNED, 1, 1) \
  EMIT(two_averages, TUNED, 1, 1) \
  EMIT(dc_blocker, TUNED, 1, 1) \
  EMIT(rc_high_pass, TUNED, 1, 1) \
  EMIT(tracker, TUNED, 1, 1) \
  EMIT(chamberlin, TUNED, 1, 1) \
  EMIT(trapezoid, TUNED, 1, 1) \
  EMIT(oscillator, TUNED, 1, 1) \
  EMIT(resonator, TUNED, 1, 1) \
  EMIT(rotation, TUNED, 1, 1) \
  EMIT(ringing, TUNED, 1, 1) \
  EMIT(goertzel, TUNED, 1, 0) \
  EMIT(last_average, TUNED, 1, 0) \
  EMIT(clenshaw, MULTIPLIER, 1, 0) \
  EMIT(horner, MULTIPLIER, 1, 0) \
  EMIT(series, MULTIPLIER, 1, 0) \
  EMIT(leaky, MULTIPLIER, 1, 1) \
  EMIT(loan, MULTIPLIER, 1, 1) \
  EMIT(ramp, MULTIPLIER, 1, 1) \
  EMIT(decay, MULTIPLIER, 1, 1) \
  EMIT(running_sum, NONE, 1, 1) \
  EMIT(double_sum, NONE, 1, 1) \
  EMIT(moving_sum, NONE, 1, 1) \
  EMIT(running_product, NONE, 1, 1) \
  EMIT(sum_until, NONE, 1, 0) \
  EMIT(energy_until, NONE, 1, 0) \
  EMIT(alternation, NONE, 1, 0) \
  EMIT(comb, NONE, 1, 0) \
  EMIT(differences, NONE, 1, 1) \
  EMIT(alternating, NONE, 1, 1) \
  EMIT(product, NONE, 1, 1) \
  EMIT(exponential, NONE, 1, 1) \
  EMIT(polynomial, POLYNOMIAL, 1, 1)
// clang-format on

#define DEFINE(name, design, fixed, all)                                                           \
  static void name##_##fixed(PARAMETERS) { name(c, state, x, y, n, fixed ? fixed : order); }
#define ROW(name, design, fixed, all) {#name "_" #fixed, design, fixed, all, name##_##fixed},

ALL_FORMS(DEFINE)
const Row BUILD[] = {ALL_FORMS(ROW){0}};
