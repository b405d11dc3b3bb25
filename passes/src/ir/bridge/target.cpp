// The target's cost tables and scheduling model.

// Whatever these headers' own build had, `schedulingClass` needs the layout with a name.
#define LLVM_ENABLE_DUMP

#include "bridge.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"

#include <cstddef>
#include <cstring>
#include <dlfcn.h>
#include <memory>

using namespace llvm;

/// Rust's `ffi::Registers`.
struct Registers {
  unsigned Scalars, Vectors, ScalarBits, VectorBits;
  bool IsDivergent, HasInexactVectors;
};

struct Processor {
  std::unique_ptr<MCInstrInfo> Instructions;
  std::unique_ptr<MCSubtargetInfo> Subtarget;
};

/// Zero if the target cannot say.
static unsigned toCount(InstructionCost Cost) {
  if (!Cost.isValid())
    return 0;
#if LLVM_VERSION_MAJOR >= 21
  return static_cast<unsigned>(Cost.getValue());
#else
  return static_cast<unsigned>(*Cost.getValue());
#endif
}

/// The host's row for a scheduling class, which only the host may read; null unless it has one
/// timing. Rows start with a name only where LLVM was built with its `dump` methods, and builds of
/// one version differ in that: Debian's has them, and rustc's has not.
static const MCSchedClassDesc *schedulingClass(const MCSchedModel &Model, unsigned Index) {
  static const bool HasNames = dlsym(RTLD_DEFAULT, "_ZNK4llvm5Value4dumpEv") != nullptr;
  constexpr size_t Start = offsetof(MCSchedClassDesc, WriteProcResIdx) - sizeof(uint16_t);
  constexpr size_t End = offsetof(MCSchedClassDesc, NumReadAdvanceEntries) + sizeof(uint16_t);
  const size_t Stride = HasNames ? sizeof(MCSchedClassDesc) : End - Start;
  const char *Row = reinterpret_cast<const char *>(Model.SchedClassTable) + (Index * Stride);
  MCSchedClassDesc Copy{};
  std::memcpy(reinterpret_cast<char *>(&Copy) + Start, Row + (HasNames ? Start : 0), End - Start);
  return Copy.isValid() && !Copy.isVariant() ? reinterpret_cast<const MCSchedClassDesc *>(Row)
                                             : nullptr;
}

extern "C" {

const TargetTransformInfo *espalier_target(FunctionAnalysisManager *Analyses, Function *F) {
  return &Analyses->getResult<TargetIRAnalysis>(*F);
}

Registers espalier_registers(const TargetTransformInfo *Target) {
  auto Count = [&](bool Vector) {
    return Target->getNumberOfRegisters(Target->getRegisterClassForType(Vector));
  };
  auto Bits = [&](TargetTransformInfo::RegisterKind Kind) {
    return static_cast<unsigned>(Target->getRegisterBitWidth(Kind).getKnownMinValue());
  };
  return {Count(false),
          Count(true),
          Bits(TargetTransformInfo::RGK_Scalar),
          Bits(TargetTransformInfo::RGK_FixedWidthVector),
          Target->hasBranchDivergence(),
          Target->isFPVectorizationPotentiallyUnsafe()};
}

bool espalier_is_legal(const TargetTransformInfo *Target, Type *T) {
  return Target->isTypeLegal(T);
}

bool espalier_adds_floats(const TargetTransformInfo *Target, Type *T) {
  return Target->getFPOpCost(T) == TargetTransformInfo::TCC_Basic;
}

unsigned espalier_multiply_cost(const TargetTransformInfo *Target, Type *T) {
  return toCount(Target->getArithmeticInstrCost(Instruction::Mul, T));
}

unsigned espalier_extremum_cost(const TargetTransformInfo *Target, Type *T, bool Signed) {
  const IntrinsicCostAttributes Call(Signed ? Intrinsic::smax : Intrinsic::umax, T, {T, T});
  return toCount(Target->getIntrinsicInstrCost(Call, TargetTransformInfo::TCK_RecipThroughput));
}

unsigned espalier_resize_cost(const TargetTransformInfo *Target, Type *To, Type *From,
                              bool Signed) {
  const unsigned Opcode = CastInst::getCastOpcode(PoisonValue::get(From), Signed, To, Signed);
  return toCount(Target->getCastInstrCost(Opcode, To, From,
                                          TargetTransformInfo::CastContextHint::None,
                                          TargetTransformInfo::TCK_RecipThroughput));
}

/// Null if this LLVM has no back end for the module's triple.
Processor *espalier_processor_create(const Module *M, Text Name, Text Features) {
#if LLVM_VERSION_MAJOR == 21
  const auto &Triple = M->getTargetTriple().str();
#else
  const auto &Triple = M->getTargetTriple();
#endif
  std::string Error;
  const Target *Found = TargetRegistry::lookupTarget(Triple, Error);
  if (!Found)
    return nullptr;
  auto Result = std::make_unique<Processor>();
  Result->Instructions.reset(Found->createMCInstrInfo());
  Result->Subtarget.reset(Found->createMCSubtargetInfo(Triple, toRef(Name), toRef(Features)));
  return Result->Instructions && Result->Subtarget ? Result.release() : nullptr;
}

void espalier_processor_destroy(Processor *P) { delete P; }

bool espalier_processor_has(const Processor *P, Text Features) {
  return P->Subtarget->checkFeatures(toRef(Features));
}

unsigned espalier_issue_width(const Processor *P) {
  return P->Subtarget->getSchedModel().IssueWidth;
}

int espalier_window(const Processor *P) {
  return static_cast<int>(P->Subtarget->getSchedModel().MicroOpBufferSize);
}

bool espalier_instruction_timing(const Processor *P, Text Name, int *Latency, double *Interval) {
  const MCInstrInfo &Table = *P->Instructions;
  // The table holds the pseudo-instructions, then the real ones by name.
  auto Opcodes = seq(0U, Table.getNumOpcodes());
  auto Found = partition_point(Opcodes, [&](unsigned Opcode) {
    return Table.get(Opcode).isPseudo() || Table.getName(Opcode) < toRef(Name);
  });
  const MCSchedModel &Model = P->Subtarget->getSchedModel();
  if (Found == Opcodes.end() || Table.getName(*Found) != toRef(Name) || !Model.hasInstrSchedModel())
    return false;
  const MCSchedClassDesc *Class = schedulingClass(Model, Table.get(*Found).getSchedClass());
  if (!Class)
    return false;
  *Latency = MCSchedModel::computeInstrLatency(*P->Subtarget, *Class);
  *Interval = MCSchedModel::getReciprocalThroughput(*P->Subtarget, *Class);
  return true;
}
}
