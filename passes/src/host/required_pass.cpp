// LLVM skips the `llvm-plugin` crate's function passes on `optnone` functions, as the crate cannot
// mark them required. This is a function pass that is.
#include "llvm/IR/Function.h"
#include "llvm/IR/PassManager.h"

#include <memory>

using namespace llvm;

extern "C" {
bool espalier_run_hosted(void *Hosted, Function *F);
void espalier_drop_hosted(void *Hosted);
}

namespace {

class RequiredPass : public PassInfoMixin<RequiredPass> {
public:
  explicit RequiredPass(void *Hosted) : Hosted(Hosted, espalier_drop_hosted) {}

  static StringRef name() { return "espalier"; }
  static bool isRequired() { return true; }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager & /*Analyses*/) {
    const bool Changed = espalier_run_hosted(Hosted.get(), &F);
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

private:
  std::unique_ptr<void, void (*)(void *)> Hosted;
};

} // namespace

extern "C" void espalier_add_required_pass(FunctionPassManager *To, void *Hosted) {
  To->addPass(RequiredPass(Hosted));
}
