// The parts of addresses: of a getelementptr, and of a scalar evolution.
#include "bridge.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

/// Rust's enum of the same name.
enum class Form : uint8_t {
  Other,
  Sum,
  Product,
  Quotient,
  SignExtension,
  ZeroExtension,
  Truncation,
  PointerBits,
  Recurrence,
  UnsignedMinimum,
  UnsignedMaximum,
  SignedMinimum,
  SignedMaximum
};

extern "C" {

bool espalier_is_gep(const Value *V) { return isa<GEPOperator>(V); }

bool espalier_is_pointer_cast(const Value *V) {
  return isa<BitCastOperator, AddrSpaceCastOperator>(V) && V->getType()->isPtrOrPtrVectorTy();
}

Type *espalier_gep_source_type(const GEPOperator *Gep) { return Gep->getSourceElementType(); }

bool espalier_gep_offset(const Function *F, const GEPOperator *Gep, int64_t *Result) {
  const DataLayout &Layout = F->getParent()->getDataLayout();
  APInt Offset(Layout.getIndexSizeInBits(Gep->getPointerAddressSpace()), 0);
  if (!Gep->accumulateConstantOffset(Layout, Offset) || !Offset.isSignedIntN(64))
    return false;
  *Result = Offset.getSExtValue();
  return true;
}

Form espalier_scev_form(const SCEV *S) {
  switch (S->getSCEVType()) {
  case scAddExpr:
    return Form::Sum;
  case scMulExpr:
    return Form::Product;
  case scUDivExpr:
    return Form::Quotient;
  case scSignExtend:
    return Form::SignExtension;
  case scZeroExtend:
    return Form::ZeroExtension;
  case scTruncate:
    return Form::Truncation;
  case scPtrToInt:
    return Form::PointerBits;
  case scAddRecExpr:
    return Form::Recurrence;
  case scUMinExpr:
  case scSequentialUMinExpr:
    return Form::UnsignedMinimum;
  case scUMaxExpr:
    return Form::UnsignedMaximum;
  case scSMinExpr:
    return Form::SignedMinimum;
  case scSMaxExpr:
    return Form::SignedMaximum;
  default:
    return Form::Other;
  }
}

/// Null past the last.
const SCEV *espalier_scev_operand(const SCEV *S, size_t Index) {
  if (const auto *Cast = dyn_cast<SCEVCastExpr>(S))
    return Index == 0 ? Cast->getOperand() : nullptr;
  if (const auto *Quotient = dyn_cast<SCEVUDivExpr>(S))
    return Index < 2 ? Quotient->getOperand(Index) : nullptr;
  const auto *Many = dyn_cast<SCEVNAryExpr>(S);
  return Many && Index < Many->getNumOperands() ? Many->getOperand(Index) : nullptr;
}

const Loop *espalier_scev_loop(const SCEV *S) {
  const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(S);
  return Recurrence ? Recurrence->getLoop() : nullptr;
}

const Value *espalier_scev_value(const SCEV *S) {
  const auto *Unknown = dyn_cast<SCEVUnknown>(S);
  return Unknown ? Unknown->getValue() : nullptr;
}
}
