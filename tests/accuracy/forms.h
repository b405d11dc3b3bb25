// What the forms under test share with the sweep. `Sample` is defined as `float` or `double`.

enum { MOST_ORDER = 8, ROOM = 64 };

/// How a form's coefficients are made.
enum Design {
  /// A filter's numerator from 0 and its denominator from `MOST_ORDER + 1`.
  DIRECT,
  /// Five for each second-order section.
  SECTIONS,
  /// Reflections from 0 and ladder taps from `MOST_ORDER + 1`.
  LATTICE,
  /// Those of the cut-off alone, listed in `sweep.c`.
  TUNED,
  /// One multiplier, from a list of hard ones.
  MULTIPLIER,
  /// A polynomial with roots where it is evaluated.
  POLYNOMIAL,
  NONE,
};

/// Where `TUNED` puts each coefficient.
enum { ALPHA, KEEP, COSINE, SINE, CHAMBERLIN, TANGENT, DAMPING };

/// The variable that starts at one in a form that is no filter. All others start at zero.
enum { ONE = 3 };

/// A build of the forms computes in `Real`. A call leaves its state for the next, and either writes
/// `n` results, or only the last.
#define FORM_OF(Real)                                                                              \
  struct {                                                                                         \
    const char *name;                                                                              \
    enum Design design;                                                                            \
    int order, writes_all;                                                                         \
    void (*run)(const Sample *c, Real *state, const Sample *x, Real *y, int n, int order);         \
  }

typedef FORM_OF(Sample) Form;
typedef FORM_OF(long double) ExactForm;

/// Each list ends with a row that has no name.
extern const Form plain[], ours[];
extern const ExactForm exact[];
