// Making, comparing and deleting whole functions.
#include "bridge.h"

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/FunctionComparator.h"

using namespace llvm;

extern "C" {

/// It has the section and the function attributes of `Like`, and no body.
Function *espalier_new_function(Function *Like, FunctionType *T, Text Suffix) {
  Function *F = Function::Create(T, GlobalValue::InternalLinkage, Like->getAddressSpace(),
                                 Like->getName() + toRef(Suffix), Like->getParent());
  F->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  F->setAttributes(AttributeList::get(F->getContext(), Like->getAttributes().getFnAttrs(), {}, {}));
  F->setSection(Like->getSection());
  return F;
}

void espalier_forget_function(FunctionAnalysisManager *Analyses, Function *F) {
  Analyses->clear(*F, F->getName());
}

bool espalier_functions_are_equal(const Function *A, const Function *B) {
  GlobalNumberState Numbers;
  return FunctionComparator(A, B, &Numbers).compare() == 0;
}

bool espalier_is_same_operation(const Instruction *A, const Instruction *B) {
  return A->isSameOperationAs(B) && A->hasSameSubclassOptionalData(B);
}

/// `F` has instructions with the source locations of `Source`, which then seems inlined into it.
void espalier_describe_function(Function *F, const Function *Source) {
  const DISubprogram *Old = Source->getSubprogram();
  if (!Old)
    return;
  LLVMContext &Context = F->getContext();
  DIBuilder Builder(*F->getParent(), /*AllowUnresolved=*/false, Old->getUnit());
  DISubprogram *New = Builder.createFunction(
      Old->getUnit(), F->getName(), F->getName(), Old->getFile(), Old->getLine(),
      Builder.createSubroutineType(Builder.getOrCreateTypeArray({})), Old->getLine(),
      DINode::FlagArtificial, DISubprogram::toSPFlags(true, true, true));
  Builder.finalizeSubprogram(New);
  F->setSubprogram(New);
  DILocation *Call = DILocation::getDistinct(Context, Old->getLine(), 0, New);
  DenseMap<const MDNode *, MDNode *> Cache;
  auto Inline = [&](Metadata *Item) -> Metadata * {
    auto *At = dyn_cast_or_null<DILocation>(Item);
    return At ? DILocation::get(Context, At->getLine(), At->getColumn(), At->getScope(),
                                DebugLoc::appendInlinedAt(At, Call, Context, Cache))
              : Item;
  };
  for (Instruction &I : instructions(F)) {
    I.setDebugLoc(I.getDebugLoc() ? cast<DILocation>(Inline(I.getDebugLoc().get())) : Call);
    updateLoopMetadataDebugLocations(I, Inline);
  }
}

/// Adds the profile's count of `Caller` to the entries of `F`.
void espalier_count_entries(FunctionAnalysisManager *Analyses, Function *F, BasicBlock *Caller) {
  auto &Frequencies = Analyses->getResult<BlockFrequencyAnalysis>(*Caller->getParent());
  const auto Before = F->getEntryCount();
  if (const auto Count = Frequencies.getBlockProfileCount(Caller))
    F->setEntryCount(*Count + (Before ? Before->getCount() : 0));
}

bool espalier_is_sampled(const Function *F) {
  return F->getSubprogram() && F->getSubprogram()->getUnit()->getDebugInfoForProfiling();
}

bool espalier_is_relocated(const Value *V) {
  return isa<Constant>(V) && !isa<Function>(V) && cast<Constant>(V)->needsRelocation();
}

bool espalier_is_in_table(const Value *V) {
  const auto *Global =
      V->getType()->isPointerTy() ? dyn_cast<GlobalVariable>(getUnderlyingObject(V)) : nullptr;
  return Global && Global->isConstant() && !(Global->hasComdat() && Global->hasLocalLinkage());
}

Value *espalier_field(IRBuilder<> *Builder, Value *Record, unsigned Index) {
  Value *Known = FindInsertedValue(Record, Index);
  return Known ? Known : Builder->CreateExtractValue(Record, Index);
}
}
