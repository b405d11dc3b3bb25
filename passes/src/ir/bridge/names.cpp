// The spelling of values and types in IR's text.
#include "bridge.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

using namespace llvm;

/// Each text that it returns lasts until the next call.
struct Printer {
  explicit Printer(const Module *M) : Slots(M, /*ShouldInitializeAllMetadata=*/false) {}

  template <typename Action> Text capture(Action Print) {
    Buffer.clear();
    raw_string_ostream Out(Buffer);
    Print(Out);
    return toText(Out.str());
  }

  ModuleSlotTracker Slots;
  std::string Buffer;
};

extern "C" {

Printer *espalier_printer_create(const Module *M) { return new Printer(M); }

void espalier_printer_destroy(Printer *P) { delete P; }

void espalier_printer_enter(Printer *P, const Function *F) { P->Slots.incorporateFunction(*F); }

Text espalier_print_operand(Printer *P, const Value *V) {
  return P->capture(
      [&](raw_ostream &Out) { V->printAsOperand(Out, /*PrintType=*/false, P->Slots); });
}

Text espalier_print_type(Printer *P, const Type *T) {
  return P->capture(
      [&](raw_ostream &Out) { T->print(Out, /*IsForDebug=*/false, /*NoDetails=*/true); });
}

Text espalier_opcode_name(const Instruction *I) { return toText(I->getOpcodeName()); }
}
