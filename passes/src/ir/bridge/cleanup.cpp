// LLVM's own clean-up passes. Each function says whether its pass changed anything.
#include "bridge.h"

#include "llvm/IR/Function.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

using namespace llvm;

template <typename Pass> static bool run(FunctionAnalysisManager &Analyses, Function &F) {
  const PreservedAnalyses Preserved = Pass().run(F, Analyses);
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
}
