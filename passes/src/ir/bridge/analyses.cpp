// Loops, dominators, scalar evolution and block frequencies.
#include "bridge.h"

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include "llvm/Transforms/Utils/SizeOpts.h"

using namespace llvm;

static SCEVExpander expanderFor(ScalarEvolution &Evolution) {
#if LLVM_VERSION_MAJOR >= 22
  return SCEVExpander(Evolution, "espalier");
#else
  return SCEVExpander(Evolution, Evolution.getDataLayout(), "espalier");
#endif
}

extern "C" {

void espalier_invalidate(FunctionAnalysisManager *Analyses, Function *F, bool KeepsBlocks) {
  PreservedAnalyses Preserved;
  if (KeepsBlocks)
    Preserved.preserveSet<CFGAnalyses>();
  Analyses->invalidate(*F, Preserved);
}

Loop *espalier_loop_of(FunctionAnalysisManager *Analyses, BasicBlock *Block) {
  return Analyses->getResult<LoopAnalysis>(*Block->getParent()).getLoopFor(Block);
}

BasicBlock *espalier_loop_header(const Loop *L) { return L->getHeader(); }
BasicBlock *espalier_loop_latch(const Loop *L) { return L->getLoopLatch(); }
BasicBlock *espalier_loop_entering(const Loop *L) { return L->getLoopPredecessor(); }
Loop *espalier_loop_parent(const Loop *L) { return L->getParentLoop(); }
bool espalier_loop_is_innermost(const Loop *L) { return L->isInnermost(); }
bool espalier_loop_contains(const Loop *L, const BasicBlock *Block) { return L->contains(Block); }
const DILocation *espalier_loop_location(const Loop *L) { return L->getStartLoc().get(); }

/// An option without a value counts as 1.
bool espalier_loop_option(const Loop *L, Text Name, int64_t *Result) {
  const MDNode *Option = findOptionMDForLoop(L, toRef(Name));
  if (!Option)
    return false;
  const auto *Value = Option->getNumOperands() > 1
                          ? mdconst::dyn_extract_or_null<ConstantInt>(Option->getOperand(1))
                          : nullptr;
  *Result = Value ? static_cast<int64_t>(Value->getLimitedValue()) : 1;
  return true;
}

/// From the profile; zero if there is none.
unsigned espalier_loop_estimated_trips(Loop *L) {
  auto Trips = getLoopEstimatedTripCount(L);
  return Trips ? *Trips : 0;
}

bool espalier_dominates(FunctionAnalysisManager *Analyses, BasicBlock *A, BasicBlock *B) {
  return Analyses->getResult<DominatorTreeAnalysis>(*A->getParent()).dominates(A, B);
}

BasicBlock *espalier_dominator(FunctionAnalysisManager *Analyses, BasicBlock *Block) {
  const auto *Node = Analyses->getResult<DominatorTreeAnalysis>(*Block->getParent()).getNode(Block);
  return Node && Node->getIDom() ? Node->getIDom()->getBlock() : nullptr;
}

/// Uses in `From` itself, other than by phis, do not count.
bool espalier_edge_dominates_uses(FunctionAnalysisManager *Analyses, BasicBlock *From,
                                  const BasicBlock *To, const Value *V) {
  const auto &Tree = Analyses->getResult<DominatorTreeAnalysis>(*From->getParent());
  return all_of(V->uses(), [&](const Use &U) {
    const auto *User = cast<Instruction>(U.getUser());
    return (User->getParent() == From && !isa<PHINode>(User)) ||
           Tree.dominates(BasicBlockEdge(From, To), U);
  });
}

uint64_t espalier_frequency(FunctionAnalysisManager *Analyses, BasicBlock *Block) {
  auto &Frequencies = Analyses->getResult<BlockFrequencyAnalysis>(*Block->getParent());
  return Frequencies.getBlockFreq(Block).getFrequency();
}

bool espalier_has_profile(const Function *F) { return F->hasProfileData(); }

/// The summary is read afresh, as a function pass gets the host's only if some other pass asked.
bool espalier_is_cold_in_profile(FunctionAnalysisManager *Analyses, BasicBlock *Block) {
  Function &F = *Block->getParent();
  ProfileSummaryInfo Summary(*F.getParent());
  return Summary.hasProfileSummary() &&
         shouldOptimizeForSize(Block, &Summary, &Analyses->getResult<BlockFrequencyAnalysis>(F),
                               PGSOQueryType::IRPass);
}

ScalarEvolution *espalier_evolution(FunctionAnalysisManager *Analyses, Function *F) {
  return &Analyses->getResult<ScalarEvolutionAnalysis>(*F);
}

const SCEV *espalier_scev_of(ScalarEvolution *Evolution, Value *V) {
  return Evolution->isSCEVable(V->getType()) ? Evolution->getSCEV(V) : nullptr;
}

Type *espalier_scev_type(const SCEV *S) { return S->getType(); }

const SCEV *espalier_scev_step(ScalarEvolution *Evolution, const SCEV *S, const Loop *L) {
  const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(S);
  return Recurrence && Recurrence->getLoop() == L && Recurrence->isAffine()
             ? Recurrence->getStepRecurrence(*Evolution)
             : nullptr;
}

const SCEV *espalier_scev_start(const SCEV *S) {
  const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(S);
  return Recurrence ? Recurrence->getStart() : S;
}

bool espalier_scev_is_invariant(ScalarEvolution *Evolution, const SCEV *S, const Loop *L) {
  return Evolution->isLoopInvariant(S, L);
}

const Value *espalier_scev_constant(const SCEV *S) {
  const auto *Constant = dyn_cast<SCEVConstant>(S);
  return Constant ? Constant->getValue() : nullptr;
}

const SCEV *espalier_scev_minus(ScalarEvolution *Evolution, const SCEV *A, const SCEV *B) {
  return Evolution->getMinusSCEV(A, B);
}

const SCEV *espalier_scev_next(ScalarEvolution *Evolution, const SCEV *S) {
  return Evolution->getAddExpr(S, Evolution->getOne(S->getType()));
}

const Value *espalier_scev_base(ScalarEvolution *Evolution, const SCEV *S) {
  const auto *Base = dyn_cast<SCEVUnknown>(Evolution->getPointerBase(S));
  return Base ? Base->getValue() : nullptr;
}

const SCEV *espalier_exit_count(ScalarEvolution *Evolution, const Loop *L, BasicBlock *Exiting) {
  const SCEV *Count = Evolution->getExitCount(L, Exiting);
  return isa<SCEVCouldNotCompute>(Count) ? nullptr : Count;
}

/// Zero if there is no small bound.
unsigned espalier_most_trips(ScalarEvolution *Evolution, const Loop *L) {
  return Evolution->getSmallConstantMaxTripCount(L);
}

bool espalier_scev_can_expand(ScalarEvolution *Evolution, const SCEV *S, Instruction *Before) {
#if LLVM_VERSION_MAJOR >= 15
  return expanderFor(*Evolution).isSafeToExpandAt(S, Before);
#else
  return isSafeToExpandAt(S, Before, *Evolution);
#endif
}

/// Calls `Visit` on each new instruction.
Value *espalier_scev_expand(ScalarEvolution *Evolution, const SCEV *S, Instruction *Before,
                            void (*Visit)(void *, Instruction *), void *Visitor) {
  SCEVExpander Expander = expanderFor(*Evolution);
  Value *Result = Expander.expandCodeFor(S, S->getType(), Before);
  for (Instruction *I : Expander.getAllInsertedInstructions())
    Visit(Visitor, I);
  return Result;
}
}
