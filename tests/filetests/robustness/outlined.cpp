// What belongs to one function does not follow a loop into its fast path.
// SINCE: 15
// RUN: %clang -O2 -g -S -emit-llvm %s -o - | opt -passes=verify -S 2>&1 | FileCheck %s --implicit-check-not=invalid
// RUN: %clang -O2 -fPIC -DNAME=a -c %s -o %t.a.o
// RUN: %clang -O2 -fPIC -DNAME=b -c %s -o %t.b.o
// RUN: clang -shared %t.a.o %t.b.o -o %t.so

// A link between a store and a variable's debug info.
struct State { unsigned hash, unused; };
const unsigned char *begin(State *);
void end(State *);
// CHECK-DAG: define internal {{.*}}tracked{{.*}}.espalier
__attribute__((weak)) void tracked(unsigned long n) {
  State state;
  const unsigned char *text = begin(&state);
  for (unsigned long i = 0; i < n; i++) state.hash = state.hash * 31 + text[i];
  end(&state);
}

// The address of a label, which the linker discards with all but one copy of its function.
// CHECK-DAG: define internal {{.*}}labelled{{.*}}.espalier
inline __attribute__((noinline)) unsigned long labelled(const unsigned long *in, long n, void **labels) {
  unsigned long h = 0;
  for (long i = 0; i < n && labels[i] != &&done; i++) h = (h * 1000003 + in[i]) * 77777 + 3;
  if (n == 1) goto *labels[0];
  if (n == 2) labels[0] = &&other;
  h += 5;
other:
  h *= 3;
done:
  return h;
}
unsigned long NAME(const unsigned long *in, long n, void **labels) { return labelled(in, n, labels); }

// An error for whoever calls the function.
// CHECK-DAG: define internal {{.*}}forbidden{{.*}}.espalier
__attribute__((weak, error("do not call"))) unsigned forbidden(const unsigned char *text, long n) {
  unsigned h = 0;
  for (long i = 0; i < n; i++) h = h * 37 + text[i];
  return h;
}
