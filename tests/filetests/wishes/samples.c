// A sampling profiler can still count iterations: by one probe for each, or by a factor.
// RUN: set -- --target=x86_64-linux-gnu -O2 -mavx2 -fno-discard-value-names -S -emit-llvm %s
// RUN: size=$(%clang "$@" -fpseudo-probe-for-profiling -o %t.ll -Rpass=rebalance-adds 2>&1 | sed -n 's/.*blocked loop by \([0-9]*\).*/\1/p')
// RUN: probes=$(sed -n '/^blocked.body:/,/^$/p' %t.ll | grep pseudoprobe | sed 's/, !dbg.*//' | sort | uniq -c | awk '{ print $1 }' | sort -u)
// RUN: test "$probes" = "$size"
// RUN: %clang "$@" -gline-tables-only -fdebug-info-for-profiling -o %t.ll
// RUN: FileCheck %s < %t.ll
// A discriminator this large holds a factor.
// CHECK:      blocked.body:
// CHECK:      load {{.*}} !dbg [[PLACE:![0-9]+]]
// CHECK:      [[PLACE]] = !DILocation({{.*}} scope: [[SCOPE:![0-9]+]]
// CHECK:      [[SCOPE]] = !DILexicalBlockFile({{.*}} discriminator: {{[0-9][0-9][0-9]+}})
unsigned hash(const unsigned char *p, long n) {
  unsigned h = 0;
  for (long i = 0; i < n; i++)
    h = h * 31 + p[i];
  return h;
}
