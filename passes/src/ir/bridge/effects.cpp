// What instructions do to memory and to the flow of control.
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"

#include <cstdint>

using namespace llvm;

namespace {

/// The bits of Rust's `Effect`.
enum Effect : uint8_t { Reads = 1, Writes = 2, MayNotReturn = 4 };

} // namespace

static uint8_t encode(ModRefInfo Info) {
  return (isRefSet(Info) ? Reads : 0) | (isModSet(Info) ? Writes : 0);
}

/// All that `Access` may touch through `Base`. Alias scopes hold only within one iteration.
static MemoryLocation anywhereThrough(const Value *Base, const Instruction *Access) {
  AAMDNodes Tags;
  Tags.TBAA = Access->getMetadata(LLVMContext::MD_tbaa);
  return MemoryLocation::getBeforeOrAfter(Base, Tags);
}

extern "C" {

bool espalier_is_simple_access(const Instruction *I) {
  const Value *Address = getLoadStorePointerOperand(I);
  return !I->isVolatile() && !I->isAtomic() && !(Address && Address->isSwiftError());
}

bool espalier_has_effects(const Instruction *I) {
  return I->mayReadOrWriteMemory() || I->mayHaveSideEffects() || isa<AllocaInst>(I);
}

bool espalier_may_duplicate(const Instruction *I) {
  const auto *Call = dyn_cast<CallBase>(I);
  return !I->getType()->isTokenTy() &&
         !(Call && (Call->cannotDuplicate() || Call->isConvergent() || Call->hasOperandBundles()));
}

uint8_t espalier_effect(const Instruction *I) {
  return (I->mayReadFromMemory() ? Reads : 0) | (I->mayWriteToMemory() ? Writes : 0) |
         (isGuaranteedToTransferExecutionToSuccessor(I) ? 0 : MayNotReturn);
}

bool espalier_never_alias(FunctionAnalysisManager *Analyses, Instruction *A, const Value *BaseA,
                          const Instruction *B, const Value *BaseB) {
  return Analyses->getResult<AAManager>(*A->getFunction())
      .isNoAlias(anywhereThrough(BaseA, A), anywhereThrough(BaseB, B));
}

uint8_t espalier_effect_through(FunctionAnalysisManager *Analyses, Instruction *I,
                                const Instruction *Access, const Value *Base) {
  AAResults &Aliases = Analyses->getResult<AAManager>(*I->getFunction());
  return encode(Aliases.getModRefInfo(I, anywhereThrough(Base, Access)));
}

uint8_t espalier_effect_on(FunctionAnalysisManager *Analyses, Instruction *I,
                           const Instruction *Other) {
  AAResults &Aliases = Analyses->getResult<AAManager>(*I->getFunction());
  if (const auto *Call = dyn_cast<CallBase>(Other))
    return encode(Aliases.getModRefInfo(I, Call));
  return encode(Aliases.getModRefInfo(I, MemoryLocation::getOrNone(Other)));
}
}
