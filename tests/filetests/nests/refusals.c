// Each nest that is left alone says why.
// RUN: %clang -O2 -march=x86-64-v3 -Rpass=rebalance-adds -Rpass-missed=rebalance-adds -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='remark: overlapped'
#define FOR(i, end) for (long i = 0; i < (end); i++)
#define NEST(name) void name(float *y, const float *x, long m, long n)
#define WINDOW float s = 0; FOR(k, n) s += x[i + k]
void report(float);

// CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} not overlapped: an iteration needs what an earlier one computes
NEST(carries) { float s = 0; FOR(i, m) { FOR(k, n) s += x[i + k]; y[i] = s; } }
// CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} not overlapped: an iteration needs what an earlier one computes
NEST(substitutes) { FOR(i, m) { float s = 0; FOR(k, n) s += y[i - 1 - k] * x[k]; y[i] = s; } }
// CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} not overlapped: it has a call that may change
NEST(calls) { FOR(i, m) { WINDOW; report(s); } }
// CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} not overlapped: it may end early, and later iterations read other memory
NEST(seeks) { FOR(i, m) { float s = 0; FOR(k, n) s += x[i * n + k]; if (s > 1) break; y[i] = s; } }
// CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} not overlapped: its trip count is not known
NEST(endless) { for (long i = 0; y[i] > 0; i++) { WINDOW; y[i] = s; } }
// CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} not overlapped: its stores may overlap its loads
NEST(gathers) { FOR(i, m) { float s = 0; FOR(k, n) s += x[(int)x[i + k]]; y[i] = s; } }
// CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} not overlapped: a loop pragma
NEST(forbidden) { _Pragma("clang loop vectorize(disable)") FOR(i, m) { WINDOW; y[i] = s; } }
// CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} not overlapped: fast-math lets LLVM regroup
NEST(regroups) { _Pragma("float_control(precise, off)") FOR(i, m) { float s = 0; FOR(k, n) s = s * s + x[i + k]; y[i] = s; } }
// CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} not overlapped: the target has no instructions
void extended(long double *y, const long double *x, long m, long n) { FOR(i, m) { long double s = 0; FOR(k, n) s += x[i + k]; y[i] = s; } }
// Nothing says that the first row's loop ends, so the second may never be read.
// CHECK-DAG: refusals.c:[[@LINE+1]]:{{.*}} not overlapped: it may end early
NEST(spins) { FOR(i, m) { float s = x[i], t = 0; again: s = s * s + 0.1f, t += s; if (s < 4) goto again; y[i] = t; } }
