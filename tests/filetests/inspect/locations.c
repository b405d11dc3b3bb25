int sum(const int *data, long count) {
  int total = 0;
  do
    total = total + data[--count];
  while (count);
  return total;
}

// Plain -O0 output is optnone, and on LLVM 14 has typed pointers.
// RUN: clang -g -S -emit-llvm %s -o %t.ll
// RUN: for passes in 'print<gep-loads>,print<adds>' 'function(print<gep-loads>,print<adds>)'; do
// RUN:   opt -load-pass-plugin=%plugin -passes="$passes" -disable-output %t.ll 2>&1 | FileCheck %s
// RUN: done
// CHECK: gep %{{.+}} at {{.*}}locations.c:4:21: base
// CHECK: load %{{.+}} at {{.*}}locations.c:4:21: i32
// CHECK: site 2: %{{.+}} = add i32 %{{.+}}, %{{.+}} at {{.*}}locations.c:4:19

// RUN: ESPALIER_OPTIONS='print<phi-same-block;json>' %clang -g -O1 -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PHI
// PHI: "kind":"reduction","operator":"add","cycles":{{[0-9.]+}},"location":{"file":"{{.*}}locations.c","line":4,"column":19}}
