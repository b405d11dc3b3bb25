// LLVM's own clean-up passes. Each function says whether its pass changed anything.
#include "bridge.h"

#include "llvm/IR/Function.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

using namespace llvm;

template <typename Pass>
static bool run(FunctionAnalysisManager &Analyses, Function &F, Pass Chosen = Pass()) {
  const PreservedAnalyses Preserved = Chosen.run(F, Analyses);
  Analyses.invalidate(F, Preserved);
  return !Preserved.areAllPreserved();
}

extern "C" {

bool espalier_mem2reg(FunctionAnalysisManager *Analyses, Function *F) {
  return run<PromotePass>(*Analyses, *F);
}

bool espalier_instsimplify(FunctionAnalysisManager *Analyses, Function *F) {
  return run<InstSimplifyPass>(*Analyses, *F);
}

bool espalier_adce(FunctionAnalysisManager *Analyses, Function *F) {
  return run<ADCEPass>(*Analyses, *F);
}

bool espalier_simplifycfg(FunctionAnalysisManager *Analyses, Function *F) {
  return run<SimplifyCFGPass>(*Analyses, *F);
}

bool espalier_unroll_fully(FunctionAnalysisManager *Analyses, Function *F) {
  LoopUnrollOptions Options(/*OptLevel=*/3);
  Options.setPartial(false).setRuntime(false).setUpperBound(false);
  Options.setPeeling(false).setProfileBasedPeeling(false);
  return run(*Analyses, *F, LoopUnrollPass(Options));
}

bool espalier_remove_unreachable(FunctionAnalysisManager * /*Analyses*/, Function *F) {
  return EliminateUnreachableBlocks(*F);
}
}
