// The host for LLVM 19 and later: forwards the pass builder's callbacks to `bridge.rs`.
#include "../ir/bridge/bridge.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

#include <memory>
#include <utility>

using namespace llvm;

/// One of the two is set.
struct Manager {
  FunctionPassManager *Functions;
  ModulePassManager *Modules;
};

// Rust's enums of the same names.
enum class Hook : uint8_t {
  OptimizerEarly,
  VectorizerStart,
  OptimizerLast,
  PreLinkLast,
  FullLtoLast
};
enum class Reach : uint8_t { Function, Module };
enum class Change : uint8_t { Nothing, Instructions, Blocks };

extern "C" {
bool espalier_parse_pass(Text Name, Manager *To);
void espalier_extend_pipeline(Hook Where, unsigned Level, Manager *To, ModulePassManager *Modules);
Text espalier_pass_name(size_t Slot);
Change espalier_run_pass(void *Pass, Function *F, FunctionAnalysisManager *Analyses, Reach Allowed);
void espalier_finish_pass(void *Pass);
void espalier_drop_pass(void *Pass);
Text espalier_pass_text(void *Pass);
}

constexpr size_t Slots = 12;

using OwnedPass = std::unique_ptr<void, void (*)(void *)>;

static PreservedAnalyses runOn(void *Pass, Function &F, FunctionAnalysisManager &Analyses) {
  const Change Done = espalier_run_pass(Pass, &F, &Analyses, Reach::Function);
  if (Done == Change::Instructions)
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  return Done == Change::Nothing ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

static PreservedAnalyses runOn(void *Pass, Module &M, ModuleAnalysisManager &Analyses) {
  auto &Inner = Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M)
    if (!F.isDeclaration())
      Changed |= espalier_run_pass(Pass, &F, &Inner, Reach::Module) != Change::Nothing;
  espalier_finish_pass(Pass);
  if (!Changed)
    return PreservedAnalyses::all();
  // Each function has dropped its own outdated analyses.
  auto Preserved = PreservedAnalyses::allInSet<AllAnalysesOn<Function>>();
  Preserved.preserve<FunctionAnalysisManagerModuleProxy>();
  return Preserved;
}

namespace {

/// LLVM asks a pass's class for its name and whether it may be skipped, so each row of the table
/// of passes has two classes.
template <size_t Slot, bool Required>
class RustPass : public PassInfoMixin<RustPass<Slot, Required>> {
public:
  explicit RustPass(void *Pass) : Pass(Pass, espalier_drop_pass) {}

  static StringRef name() { return toRef(espalier_pass_name(Slot)); }
  static bool isRequired() { return Required; }

  void printPipeline(raw_ostream &Out, function_ref<StringRef(StringRef)> /*Names*/) {
    Out << toRef(espalier_pass_text(Pass.get()));
  }

  template <typename Unit> PreservedAnalyses run(Unit &IR, AnalysisManager<Unit> &Analyses) {
    return runOn(Pass.get(), IR, Analyses);
  }

private:
  OwnedPass Pass;
};

} // namespace

template <size_t Slot> static void addPass(Manager &To, bool Required, void *Pass) {
  if (To.Functions && Required)
    To.Functions->addPass(RustPass<Slot, true>(Pass));
  else if (To.Functions)
    To.Functions->addPass(RustPass<Slot, false>(Pass));
  else // A module pass bisects by itself, function by function.
    To.Modules->addPass(RustPass<Slot, true>(Pass));
}

template <size_t... Slot>
static void addPassIn(std::index_sequence<Slot...> /*Slots*/, size_t Chosen, Manager &To,
                      bool Required, void *Pass) {
  ((Slot == Chosen ? addPass<Slot>(To, Required, Pass) : void()), ...);
}

static Manager wrap(FunctionPassManager &Passes) { return {&Passes, nullptr}; }
static Manager wrap(ModulePassManager &Passes) { return {nullptr, &Passes}; }

template <typename Passes>
static bool parse(StringRef Name, Passes &To, ArrayRef<PassBuilder::PipelineElement> Inner) {
  Manager Wrapped = wrap(To);
  return Inner.empty() && espalier_parse_pass(toText(Name), &Wrapped);
}

[[maybe_unused]] static bool isPreLink(ThinOrFullLTOPhase Phase) {
  return Phase == ThinOrFullLTOPhase::ThinLTOPreLink || Phase == ThinOrFullLTOPhase::FullLTOPreLink;
}

/// Only the module hooks are told the phase, and only since LLVM 20.
static auto extendAt(Hook Where) {
  return [Where](auto &To, OptimizationLevel Level, auto... Phase) {
    Manager Wrapped = wrap(To);
    const bool EndsPreLink = Where == Hook::OptimizerLast && (isPreLink(Phase) || ...);
    espalier_extend_pipeline(EndsPreLink ? Hook::PreLinkLast : Where, Level.getSpeedupLevel(),
                             &Wrapped, Wrapped.Modules);
  };
}

extern "C" {

uint32_t espalier_api_version() { return LLVM_PLUGIN_API_VERSION; }

void espalier_add_pass(Manager *To, size_t Slot, bool Required, void *Pass) {
  addPassIn(std::make_index_sequence<Slots>(), Slot, *To, Required, Pass);
}

void espalier_register(PassBuilder &Builder) {
  if (PassInstrumentationCallbacks *Callbacks = Builder.getPassInstrumentationCallbacks())
    for (size_t Slot = 0; Slot < Slots; ++Slot)
      if (const StringRef Name = toRef(espalier_pass_name(Slot)); !Name.empty())
        Callbacks->addClassToPassName(Name, Name);
  Builder.registerPipelineParsingCallback(parse<FunctionPassManager>);
  Builder.registerPipelineParsingCallback(parse<ModulePassManager>);
  Builder.registerOptimizerEarlyEPCallback(extendAt(Hook::OptimizerEarly));
  Builder.registerVectorizerStartEPCallback(extendAt(Hook::VectorizerStart));
  Builder.registerOptimizerLastEPCallback(extendAt(Hook::OptimizerLast));
  Builder.registerFullLinkTimeOptimizationLastEPCallback(extendAt(Hook::FullLtoLast));
}
}
