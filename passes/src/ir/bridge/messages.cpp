// Remarks, and the error that ends the host.
#include "bridge.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/Signals.h"

#include <cstdlib>

using namespace llvm;

namespace {

/// A piece of a remark: plain text, or a named value if it has a key.
struct RemarkPart {
  Text Key;
  Text Value;
};

} // namespace

template <typename Remark>
static void emit(Remark R, OptimizationRemarkEmitter &Emitter, ArrayRef<RemarkPart> Parts) {
  for (const RemarkPart &Part : Parts) {
    if (Part.Key.Length == 0)
      R << toRef(Part.Value);
    else
      R << ore::NV(toRef(Part.Key), toRef(Part.Value));
  }
  Emitter.emit(R);
}

extern "C" {

bool espalier_wants_remarks(const Function *F, const char *Pass) {
  return OptimizationRemarkEmitter::allowExtraAnalysis(*F, Pass);
}

void espalier_remark(FunctionAnalysisManager *Analyses, const char *Pass, bool Passed, Text Name,
                     const DILocation *Location, BasicBlock *Block, const RemarkPart *Parts,
                     size_t Count) {
  auto &Emitter = Analyses->getResult<OptimizationRemarkEmitterAnalysis>(*Block->getParent());
  const DebugLoc Where(Location);
  if (Passed)
    emit(OptimizationRemark(Pass, toRef(Name), Where, Block), Emitter, {Parts, Count});
  else
    emit(OptimizationRemarkMissed(Pass, toRef(Name), Where, Block), Emitter, {Parts, Count});
}

[[noreturn]] void espalier_fail(Text Message) {
  // In clang, report_fatal_error prints a stack dump and asks for a bug report.
  errs() << "error: " << toRef(Message) << '\n';
  sys::RunInterruptHandlers();
  std::_Exit(1);
}
}
