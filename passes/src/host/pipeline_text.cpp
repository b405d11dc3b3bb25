// Prints the pipeline that a host has built so far.
#include "../ir/bridge/bridge.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

using namespace llvm;

/// The text lasts until this thread's next call.
extern "C" Text espalier_pipeline_text(ModulePassManager *Passes) {
  thread_local std::string Printed;
  Printed.clear();
  raw_string_ostream Out(Printed);
  Passes->printPipeline(Out, [](StringRef ClassName) { return ClassName; });
  return toText(Printed);
}
