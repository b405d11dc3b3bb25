// Questions about values and functions.
#include "bridge.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/OptBisect.h"

#if LLVM_VERSION_MAJOR >= 17
#include "llvm/IR/EHPersonalities.h"
#else
#include "llvm/Analysis/EHPersonalities.h"
#endif

using namespace llvm;

namespace {

/// The bits of Rust's `Flags`.
enum Flag : uint8_t {
  Reassoc = 1,
  NoSignedZeros = 2,
  Contract = 4,
  NoNaNs = 8,
  NoUnsignedWrap = 16,
  Disjoint = 32,
  Reciprocal = 64,
  NoInfinities = 128,
};

} // namespace

static const Constant *scalarOf(const Value *V) {
  const auto *C = dyn_cast<Constant>(V);
  return C && C->getType()->isVectorTy() ? C->getSplatValue() : C;
}

extern "C" {

uint8_t espalier_flags(const Instruction *I) {
  if (isa<FPMathOperator>(I))
    return (I->hasAllowReassoc() ? Reassoc : 0) | (I->hasNoSignedZeros() ? NoSignedZeros : 0) |
           (I->hasAllowContract() ? Contract : 0) | (I->hasNoNaNs() ? NoNaNs : 0) |
           (I->hasAllowReciprocal() ? Reciprocal : 0) | (I->hasNoInfs() ? NoInfinities : 0);
#if LLVM_VERSION_MAJOR >= 18
  if (const auto *Or = dyn_cast<PossiblyDisjointInst>(I))
    return Or->isDisjoint() ? Disjoint : 0;
#else
  if (I->getOpcode() == Instruction::Or)
    return haveNoCommonBitsSet(I->getOperand(0), I->getOperand(1), I->getModule()->getDataLayout())
               ? Disjoint
               : 0;
#endif
  return isa<OverflowingBinaryOperator>(I) && I->hasNoUnsignedWrap() ? NoUnsignedWrap : 0;
}

void espalier_set_flags(Instruction *I, uint8_t Flags) {
  if (isa<FPMathOperator>(I)) {
    I->setHasAllowReassoc((Flags & Reassoc) != 0);
    I->setHasNoSignedZeros((Flags & NoSignedZeros) != 0);
    I->setHasAllowContract((Flags & Contract) != 0);
    I->setHasNoNaNs((Flags & NoNaNs) != 0);
    I->setHasNoInfs((Flags & NoInfinities) != 0);
    I->setHasAllowReciprocal((Flags & Reciprocal) != 0);
  } else if (isa<OverflowingBinaryOperator>(I)) {
    I->setHasNoUnsignedWrap((Flags & NoUnsignedWrap) != 0);
  }
}

bool espalier_int_value(const Value *V, int64_t *Result) {
  const auto *C = dyn_cast_or_null<ConstantInt>(scalarOf(V));
  if (!C || !C->getValue().isSignedIntN(64))
    return false;
  *Result = C->getSExtValue();
  return true;
}

bool espalier_float_value(const Value *V, double *Result) {
  const auto *C = dyn_cast_or_null<ConstantFP>(scalarOf(V));
  if (!C)
    return false;
  APFloat Value = C->getValueAPF();
  bool LosesInfo = false;
  Value.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &LosesInfo);
  *Result = Value.convertToDouble();
  return !LosesInfo;
}

bool espalier_is_well_defined(const Value *V) { return isGuaranteedNotToBeUndefOrPoison(V); }

bool espalier_has_metadata(const Instruction *I, Text Kind) { return I->hasMetadata(toRef(Kind)); }

bool espalier_has_uses(const Value *V, unsigned Count) { return V->hasNUses(Count); }

const Value *espalier_case_value(const SwitchInst *Switch, unsigned Index) {
  return (Switch->case_begin() + Index)->getCaseValue();
}

bool espalier_is_blank_asm(const Value *V) {
  const auto *Asm = dyn_cast<InlineAsm>(V);
  return Asm && Asm->getAsmString().empty() && !Asm->hasSideEffects();
}

uint64_t espalier_store_size(const Function *F, Type *T) {
  return F->getParent()->getDataLayout().getTypeStoreSize(T).getKnownMinValue();
}

bool espalier_has_funclets(const Function *F) {
  return F->hasPersonalityFn() &&
         isFuncletEHPersonality(classifyEHPersonality(F->getPersonalityFn()));
}

bool espalier_has_attribute(const Function *F, Text Name) {
  const Attribute::AttrKind Kind = Attribute::getAttrKindFromName(toRef(Name));
  return Kind == Attribute::None ? F->hasFnAttribute(toRef(Name)) : F->hasFnAttribute(Kind);
}

Text espalier_attribute_value(const Function *F, Text Name) {
  return toText(F->getFnAttribute(toRef(Name)).getValueAsString());
}

bool espalier_bisection_allows([[maybe_unused]] const Function *F, [[maybe_unused]] Text Pass) {
#if LLVM_VERSION_MAJOR >= 16
  OptPassGate &Gate = F->getContext().getOptPassGate();
  return !Gate.isEnabled() || Gate.shouldRunPass(toRef(Pass), F->getName());
#else
  return true;
#endif
}
}
