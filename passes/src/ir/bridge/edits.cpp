// Changes to IR that the C API cannot make.
#include "bridge.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#if LLVM_VERSION_MAJOR >= 20
#include "llvm/Transforms/Utils/Instrumentation.h"
#else
#include "llvm/Transforms/Instrumentation.h"
#endif

using namespace llvm;

extern "C" {

Constant *espalier_int(Type *T, int64_t Value) {
  const APInt Wide(64, Value, /*isSigned=*/true);
  return ConstantInt::get(T, Wide.sextOrTrunc(T->getScalarSizeInBits()));
}

Constant *espalier_float(Type *T, double Value) { return ConstantFP::get(T, Value); }

void espalier_position_before(IRBuilder<> *Builder, Instruction *I) { Builder->SetInsertPoint(I); }

Value *espalier_splat(IRBuilder<> *Builder, Value *V, unsigned Lanes) {
  return Builder->CreateVectorSplat(Lanes, V);
}

Value *espalier_asm(IRBuilder<> *Builder, Text Code, Text Constraints, Type *Result,
                    Value *const *Start, size_t Count) {
  const ArrayRef<Value *> Inputs(Start, Count);
  SmallVector<Type *, 2> Types;
  for (const Value *Input : Inputs)
    Types.push_back(Input->getType());
  auto *Signature = FunctionType::get(Result, Types, /*isVarArg=*/false);
  auto *Asm = InlineAsm::get(Signature, toRef(Code), toRef(Constraints), Code.Length > 0);
  CallInst *Call = Builder->CreateCall(Asm, Inputs);
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return Call;
}

/// Of the metadata, the copy keeps the kinds in `Kept`.
Instruction *espalier_copy(IRBuilder<> *Builder, const Instruction *I, Type *T, const Text *Kept,
                           size_t Count) {
  Instruction *Copy = I->clone();
  Copy->mutateType(T);
  SmallVector<unsigned, 8> Kinds;
  for (const Text Name : ArrayRef<Text>(Kept, Count))
    Kinds.push_back(I->getContext().getMDKindID(toRef(Name)));
#if LLVM_VERSION_MAJOR >= 17
  Copy->dropUBImplyingAttrsAndUnknownMetadata(Kinds);
#else
  Copy->dropUndefImplyingAttrsAndUnknownMetadata(Kinds);
#endif
  Builder->Insert(Copy);
  Copy->setDebugLoc(I->getDebugLoc());
  return Copy;
}

void espalier_mark(Instruction *I, Text Kind) {
  I->setMetadata(toRef(Kind), MDNode::get(I->getContext(), {}));
}

void espalier_mark_strict(CallBase *Call) { Call->addFnAttr(Attribute::StrictFP); }

void espalier_set_attribute(Function *F, Text Name, Text Value) {
  F->addFnAttr(toRef(Name), toRef(Value));
}

void espalier_take_name(Value *To, Value *From) { To->takeName(From); }

void espalier_move_before(Instruction *I, Instruction *Position) {
  I->moveBefore(*Position->getParent(), Position->getIterator());
}

void espalier_delete_dead(Value *const *Roots, size_t Count) {
  SmallVector<WeakTrackingVH, 16> Handles(Roots, Roots + Count);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Handles);
}

/// Returns the terminator of a new block that runs, seldom, before `I` if `Condition` holds.
Instruction *espalier_detour(Value *Condition, Instruction *I, unsigned Odds) {
  if (I->getParent()->isEntryBlock())
    PrepareToSplitEntryBlock(*I->getParent(), I->getIterator());
  MDNode *Weights = MDBuilder(I->getContext()).createBranchWeights(1, Odds);
  return SplitBlockAndInsertIfThen(Condition, I, /*Unreachable=*/false, Weights);
}

void espalier_set_odds(Instruction *Branch, unsigned Taken, unsigned NotTaken) {
  Branch->setMetadata(LLVMContext::MD_prof,
                      MDBuilder(Branch->getContext()).createBranchWeights(Taken, NotTaken));
}

void espalier_multiply_samples(BasicBlock *Block, unsigned Factor) {
  for (Instruction &I : *Block)
    if (const DILocation *Location = I.getDebugLoc())
      if (auto Multiplied = Location->cloneByMultiplyingDuplicationFactor(Factor))
        I.setDebugLoc(*Multiplied);
}

void espalier_set_incoming_block(PHINode *Phi, unsigned Index, BasicBlock *Block) {
  Phi->setIncomingBlock(Index, Block);
}

void espalier_remove_incoming(PHINode *Phi, unsigned Index) { Phi->removeIncomingValue(Index); }

BasicBlock *espalier_form_preheader(FunctionAnalysisManager *Analyses, Loop *L) {
  if (BasicBlock *Preheader = L->getLoopPreheader())
    return Preheader;
  Function &F = *L->getHeader()->getParent();
  return InsertPreheaderForLoop(L, &Analyses->getResult<DominatorTreeAnalysis>(F),
                                &Analyses->getResult<LoopAnalysis>(F), nullptr,
                                /*PreserveLCSSA=*/false);
}

void espalier_form_exits(FunctionAnalysisManager *Analyses, Loop *L) {
  Function &F = *L->getHeader()->getParent();
  formDedicatedExitBlocks(L, &Analyses->getResult<DominatorTreeAnalysis>(F),
                          &Analyses->getResult<LoopAnalysis>(F), nullptr, /*PreserveLCSSA=*/false);
}

void espalier_form_lcssa(FunctionAnalysisManager *Analyses, Loop *L) {
  Function &F = *L->getHeader()->getParent();
  formLCSSARecursively(*L, Analyses->getResult<DominatorTreeAnalysis>(F),
                       &Analyses->getResult<LoopAnalysis>(F),
                       &Analyses->getResult<ScalarEvolutionAnalysis>(F));
}

BasicBlock *espalier_split_before(Instruction *I, Text Name) {
  return I->getParent()->splitBasicBlock(I, toRef(Name));
}

/// Gives the back edge `To` the loop options of `From`, which loses them if `Moves`, with `Names`
/// in place of the plugin's own.
void espalier_add_loop_options(Instruction *To, Instruction *From, bool Moves, const Text *Names,
                               size_t Count) {
  LLVMContext &Context = To->getContext();
  SmallVector<MDNode *, 4> Options;
  for (const Text Name : ArrayRef<Text>(Names, Count))
    Options.push_back(MDNode::get(Context, MDString::get(Context, toRef(Name))));
  MDNode *Old = From->getMetadata(LLVMContext::MD_loop);
  if (Moves)
    From->setMetadata(LLVMContext::MD_loop, nullptr);
  const StringRef Outdated[] = {"espalier.", "llvm.loop.estimated_trip_count"};
  To->setMetadata(LLVMContext::MD_loop,
                  makePostTransformationMetadata(Context, Old, Outdated, Options));
}
}
