#include "designs.h"

#include <math.h>
#include <stdio.h>

#define COUNT(list) ((int)(sizeof(list) / sizeof *(list)))

/// As shares of the sample rate.
static const double CUT_OFFS[] = {0.0001, 0.0004, 0.001, 0.0025, 0.005, 0.01, 0.02,
                                  0.05,   0.1,    0.15,  0.25,   0.35,  0.45};
static const double MULTIPLIERS[] = {0,       1e-20, 0.01,   0.3,    0.7,     0.9,   0.97,
                                     0.99,    0.998, 0.9995, 0.9999, 1,       1.001, 1.0625,
                                     1.00001, -0.6,  -0.99,  -0.998, -0.9999, -1};
static const double ROOTS[] = {0.5, 1, 1e-3};

enum Response { LOW_PASS, HIGH_PASS, NOTCH, RESPONSES };
static const char *const RESPONSE_NAMES[] = {"low-pass", "high-pass", "notch"};

/// `b0, b1, b2, a1, a2` of section `k` of a Butterworth filter, or of a row of notches. The last
/// section of an odd order is of first order.
static void section(enum Response response, int order, int k, double cut_off, double out[5]) {
  double t = tan(M_PI * cut_off);
  if (2 * k + 1 == order) {
    double gain = (response == HIGH_PASS ? 1 : t) / (1 + t);
    out[0] = gain, out[1] = response == HIGH_PASS ? -gain : gain, out[3] = (t - 1) / (t + 1);
    out[2] = out[4] = 0;
    return;
  }
  double damping =
      response == NOTCH ? 1.0 / (1 + 2 * k) : 2 * sin(M_PI * (2 * k + 1) / (2 * order));
  double scale = 1 / (1 + damping * t + t * t);
  out[3] = 2 * (t * t - 1) * scale, out[4] = (1 - damping * t + t * t) * scale;
  out[0] = out[2] = (response == LOW_PASS ? t * t : response == HIGH_PASS ? 1 : 1 + t * t) * scale;
  out[1] = response == LOW_PASS ? 2 * out[0] : response == HIGH_PASS ? -2 * out[0] : out[3];
}

/// Multiplies a polynomial in the delay by `p0 + p1 z + p2 z^2`.
static void multiply(double *polynomial, double p0, double p1, double p2) {
  for (int k = MOST_ORDER; k >= 0; k--)
    polynomial[k] = p0 * polynomial[k] + (k > 0 ? p1 * polynomial[k - 1] : 0) +
                    (k > 1 ? p2 * polynomial[k - 2] : 0);
}

/// Turns a numerator and a denominator into reflections and ladder taps, by stepping down.
static void to_lattice(int order, double *b, double *a, Sample *c) {
  for (int m = order; m >= 0; m--) {
    double tap = b[m], reflection = a[m], lower[MOST_ORDER + 1];
    c[MOST_ORDER + 1 + m] = (Sample)tap;
    for (int k = 0; k < m; k++) {
      b[k] -= tap * a[m - k];
      lower[k] = (a[k] - reflection * a[m - k]) / (1 - reflection * reflection);
    }
    for (int k = 0; k < m; k++)
      a[k] = lower[k];
    if (m > 0)
      c[m - 1] = (Sample)reflection;
  }
}

static void filter(enum Design design, enum Response response, int order, double cut_off,
                   Sample *c) {
  double b[MOST_ORDER + 1] = {1}, a[MOST_ORDER + 1] = {1}, s[5];
  for (int k = 0; 2 * k < order; k++) {
    section(response, order, k, cut_off, s);
    multiply(b, s[0], s[1], s[2]), multiply(a, 1, s[3], s[4]);
    for (int place = 0; place < 5 && design == SECTIONS; place++)
      c[5 * k + place] = (Sample)s[place];
  }
  if (design == LATTICE)
    to_lattice(order, b, a, c);
  for (int k = 0; k <= order && design == DIRECT; k++)
    c[k] = (Sample)b[k], c[MOST_ORDER + 1 + k] = (Sample)a[k];
}

int settings(enum Design design) {
  switch (design) {
  case TUNED:
    return COUNT(CUT_OFFS);
  case MULTIPLIER:
    return COUNT(MULTIPLIERS);
  case POLYNOMIAL:
    return COUNT(ROOTS);
  case NONE:
    return 1;
  default:
    return RESPONSES * COUNT(CUT_OFFS);
  }
}

int design(enum Design design, int order, int setting, Sample *c, char label[ROOM]) {
  double cut_off = CUT_OFFS[setting % COUNT(CUT_OFFS)], angle = 2 * M_PI * cut_off;
  enum Response response = setting / COUNT(CUT_OFFS);
  switch (design) {
  case TUNED:
    c[KEEP] = (Sample)exp(-angle), c[ALPHA] = (Sample)-expm1(-angle);
    c[COSINE] = (Sample)cos(angle), c[SINE] = (Sample)sin(angle), c[DAMPING] = (Sample)M_SQRT2;
    c[CHAMBERLIN] = (Sample)(2 * sin(angle / 2)), c[TANGENT] = (Sample)tan(angle / 2);
    return snprintf(label, ROOM, "at %g", cut_off);
  case MULTIPLIER:
    c[0] = (Sample)MULTIPLIERS[setting];
    return snprintf(label, ROOM, "times %g", MULTIPLIERS[setting]);
  case POLYNOMIAL: {
    double p[MOST_ORDER + 1] = {1};
    for (int k = 0; k < MOST_ORDER; k++)
      multiply(p, -ROOTS[setting] * (k % 3 - 1 + k / 8.0), 1, 0);
    for (int k = 0; k <= MOST_ORDER; k++)
      c[k] = (Sample)p[k];
    return snprintf(label, ROOM, "with roots near %g", ROOTS[setting]);
  }
  case NONE:
    return snprintf(label, ROOM, "as it is");
  default:
    if (response == NOTCH && order % 2)
      return 0;
    filter(design, response, order, cut_off, c);
    return snprintf(label, ROOM, "order %d %s at %g", order, RESPONSE_NAMES[response], cut_off);
  }
}
