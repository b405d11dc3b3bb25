// The host for LLVM 19 and later: forwards the pass builder's callbacks to `bridge.rs`.
#include "../ir/bridge/bridge.h"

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
enum class Point : uint8_t { BeforeVectorizers, Last };
enum class Change : uint8_t { Nothing, Instructions, Blocks };

extern "C" {
bool espalier_parse_pass(Text Name, Manager *To);
void espalier_extend_pipeline(Point Where, bool Optimizes, Manager *To);
Text espalier_pass_name(size_t Slot);
Change espalier_run_pass(void *Pass, Function *F, FunctionAnalysisManager *Analyses);
void espalier_drop_pass(void *Pass);
}

namespace {

constexpr size_t Slots = 16;

/// LLVM names a pass by its class, so each row of the table of passes has a class.
template <size_t Slot> class RustPass : public PassInfoMixin<RustPass<Slot>> {
public:
  explicit RustPass(void *Pass) : Pass(Pass, espalier_drop_pass) {}

  static StringRef name() { return toRef(espalier_pass_name(Slot)); }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    const Change Done = espalier_run_pass(Pass.get(), &F, &Analyses);
    if (Done == Change::Instructions)
      return PreservedAnalyses::allInSet<CFGAnalyses>();
    return Done == Change::Nothing ? PreservedAnalyses::all() : PreservedAnalyses::none();
  }

private:
  std::unique_ptr<void, void (*)(void *)> Pass;
};

template <size_t Slot> void addPass(Manager &To, void *Pass) {
  if (To.Functions)
    To.Functions->addPass(RustPass<Slot>(Pass));
  else
    To.Modules->addPass(createModuleToFunctionPassAdaptor(RustPass<Slot>(Pass)));
}

template <size_t... Slot>
void addPassIn(std::index_sequence<Slot...> /*Slots*/, size_t Chosen, Manager &To, void *Pass) {
  ((Slot == Chosen ? addPass<Slot>(To, Pass) : void()), ...);
}

Manager wrap(FunctionPassManager &Passes) { return {&Passes, nullptr}; }
Manager wrap(ModulePassManager &Passes) { return {nullptr, &Passes}; }

template <typename Passes>
bool parse(StringRef Name, Passes &To, ArrayRef<PassBuilder::PipelineElement> Inner) {
  Manager Wrapped = wrap(To);
  return Inner.empty() && espalier_parse_pass(toText(Name), &Wrapped);
}

auto extendAt(Point Where) {
  return [Where](auto &To, OptimizationLevel Level, auto... /*Phase*/) {
    Manager Wrapped = wrap(To);
    espalier_extend_pipeline(Where, Level != OptimizationLevel::O0, &Wrapped);
  };
}

} // namespace

extern "C" {

uint32_t espalier_api_version() { return LLVM_PLUGIN_API_VERSION; }

void espalier_add_pass(Manager *To, size_t Slot, void *Pass) {
  addPassIn(std::make_index_sequence<Slots>(), Slot, *To, Pass);
}

void espalier_register(PassBuilder &Builder) {
  if (PassInstrumentationCallbacks *Callbacks = Builder.getPassInstrumentationCallbacks())
    for (size_t Slot = 0; Slot < Slots; ++Slot)
      if (const StringRef Name = toRef(espalier_pass_name(Slot)); !Name.empty())
        Callbacks->addClassToPassName(Name, Name);
  Builder.registerPipelineParsingCallback(parse<FunctionPassManager>);
  Builder.registerPipelineParsingCallback(parse<ModulePassManager>);
  Builder.registerVectorizerStartEPCallback(extendAt(Point::BeforeVectorizers));
  Builder.registerOptimizerLastEPCallback(extendAt(Point::Last));
  Builder.registerFullLinkTimeOptimizationLastEPCallback(extendAt(Point::Last));
}
}
