// Every pair of bytes has the same sum afterwards, also once the optimiser has trusted the flags.
// RUN: clang -O1 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: rewrite() { opt -load-pass-plugin=%plugin -passes="$1" -S %t.ll -o %t.new.ll; }
// RUN: rewrite add-to-sub; not grep ' = add ' %t.new.ll; lli %t.new.ll
// RUN: rewrite 'add-to-sub,default<O2>'; lli %t.new.ll
// RUN: rewrite 'add-to-sub<mutate;site=1>'; not lli %t.new.ll
// RUN: rewrite 'add-to-sub<drop;site=1>'; not lli %t.new.ll

typedef signed char Bytes __attribute__((vector_size(4)));

__attribute__((noinline)) Bytes sum(Bytes a, Bytes b) { return a + b; }

int main(void) {
  for (int a = -128; a < 128; ++a)
    for (int b = -128; b < 128; ++b)
      if (sum((Bytes){a}, (Bytes){b})[0] != (signed char)(a - ~b - 1))
        return 1;
  return 0;
}
