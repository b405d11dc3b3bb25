// What a function gets does not depend on the one before it, whose attributes may differ.
// SINCE: 22
// RUN: for first in -UFIRST -DFIRST; do
// RUN:   %clang -O2 --target=aarch64-linux-gnu -march=armv8-a+sme $first -S %s -o - \
// RUN:     | sed -n '/^second:/,/^.Lfunc_end/{s/[0-9]*_[0-9]*\|end[0-9]//g;p}' > %t$first
// RUN: done
// RUN: grep ret %t-UFIRST
// RUN: diff %t-UFIRST %t-DFIRST
#define HASH unsigned h = 0; for (long i = 0; i < n; i++) h = h * 31 + p[i]; return h
#ifdef FIRST
unsigned first(const unsigned *p, long n) { HASH; }
#endif
unsigned second(const unsigned *p, long n) __arm_streaming_compatible { HASH; }
