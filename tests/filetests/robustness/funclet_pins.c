// A blocked loop in a Windows exception handler has no pin that would make the handler lose its end.
// RUN: %clang -O2 --target=x86_64-windows-msvc -fexceptions -Rpass=rebalance-adds -S %s -o %t 2>&1 | grep 'blocked loop'
// RUN: FileCheck %s < %t
// CHECK-LABEL: "?dtor$
// CHECK: {{call.*handled}}
_Noreturn void throw(void);
void handled(unsigned);
static inline __attribute__((always_inline)) void clean(const unsigned short **a) {
  unsigned s = 0;
  for (long long i = 0; i < 1024; i++)
    s = (s * 256 + (*a)[i]) % 1000003;
  handled(s);
}
void f(const unsigned short *given) {
  __attribute__((cleanup(clean))) const unsigned short *a = given;
  throw();
}
