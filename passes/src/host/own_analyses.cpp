// The `llvm-plugin` crate hides the host's analysis manager, so there the plugin keeps its own.
#include "../ir/bridge/bridge.h"

#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

#include <memory>

using namespace llvm;

static TargetMachine *machineFor(const Module &M) {
  std::string Error;
  const Target *Found = TargetRegistry::lookupTarget(M.getTargetTriple(), Error);
  return Found ? Found->createTargetMachine(M.getTargetTriple(), "", "", {}, {}) : nullptr;
}

struct OwnAnalyses {
  explicit OwnAnalyses(const Module &M) : Machine(machineFor(M)), Builder(Machine.get()) {
    Builder.registerModuleAnalyses(Modules);
    Builder.registerFunctionAnalyses(Functions);
    Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  }

  std::unique_ptr<TargetMachine> Machine;
  PassBuilder Builder;
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
};

extern "C" {

OwnAnalyses *espalier_own_analyses_create(const Module *M) { return new OwnAnalyses(*M); }

FunctionAnalysisManager *espalier_own_analyses_manager(OwnAnalyses *Own) { return &Own->Functions; }

void espalier_own_analyses_clear(OwnAnalyses *Own) { Own->Functions.clear(); }

void espalier_own_analyses_destroy(OwnAnalyses *Own) { delete Own; }
}
