// The coefficients that the sweep gives each form.
#include "forms.h"

/// How many settings `design` takes, from 0 up.
int settings(enum Design design);

/// Fills `c` for one setting, and describes it in `label`. Returns 0 if it has no such filter.
int design(enum Design design, int order, int setting, Sample *c, char label[ROOM]);
