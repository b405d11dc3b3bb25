//! What LLVM knows of the target: registers, instruction costs and the scheduling model.

use std::ffi::CStr;

use super::ffi::{self, Text};
use super::{Function, Type};
use crate::plan::{self, Cast, Lowering, Op, Operator, UnitTiming};

/// The cost tables for one function.
#[derive(Clone, Copy)]
pub struct Target<'f> {
    raw: *const ffi::TargetCosts,
    function: &'f Function,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Architecture {
    X86,
    AArch64,
    /// Of 32 bits.
    Arm,
    RiscV,
    /// Another that multiplies and divides, and whose general registers inline assembly calls `r`.
    Conventional,
    WebAssembly,
    Gpu,
    Unknown,
}

/// How the triples of each architecture start. The first match counts.
const ARCHITECTURES: [(Architecture, &[&str]); 7] = [
    (Architecture::X86, &["x86_64", "i386", "i486", "i586", "i686"]),
    (Architecture::AArch64, &["aarch64", "arm64"]),
    (Architecture::Arm, &["arm", "thumb"]),
    (Architecture::RiscV, &["riscv"]),
    (Architecture::Conventional, &["powerpc", "s390x", "loongarch", "mips"]),
    (Architecture::WebAssembly, &["wasm"]),
    (Architecture::Gpu, &["amdgcn", "r600", "nvptx", "spir", "dxil"]),
];

/// A processor's scheduling model.
pub struct Processor(*mut ffi::Processor);

impl Function {
    pub fn target(&self) -> Target<'_> {
        // SAFETY: the function is live.
        Target { raw: unsafe { ffi::espalier_target(self.analyses(), self.raw()) }, function: self }
    }

    /// The module's target triple, or an empty string.
    pub fn triple(&self) -> String {
        // SAFETY: the module is live, and LLVM returns a C string.
        unsafe { CStr::from_ptr(ffi::LLVMGetTarget(self.module())) }.to_string_lossy().into_owned()
    }

    pub fn architecture(&self) -> Architecture {
        let triple = self.triple();
        let matches = |starts: &[&str]| starts.iter().any(|it| triple.starts_with(it));
        ARCHITECTURES.iter().find(|it| matches(it.1)).map_or(Architecture::Unknown, |it| it.0)
    }

    pub fn is_x86_64(&self) -> bool {
        self.triple().starts_with("x86_64")
    }

    /// Whether a select of this width that is marked `unpredictable` is sure not to become a
    /// branch. The x86 back end loses the mark when it widens or splits one.
    pub fn heeds_unpredictable(&self, bits: u32) -> bool {
        let is_old = cfg!(any(feature = "llvm14", feature = "llvm15", feature = "llvm16"));
        let is_word = bits == 32 || bits == 64 && self.is_x86_64();
        self.architecture() != Architecture::X86 || is_word && !is_old
    }

    /// A processor of the module's target; none if this LLVM lacks its back end.
    pub fn processor(&self, name: &str, features: &str) -> Option<Processor> {
        // SAFETY: the module is live.
        let raw = unsafe {
            ffi::espalier_processor_create(self.module(), Text::new(name), Text::new(features))
        };
        (!raw.is_null()).then(|| Processor(raw))
    }
}

impl Target<'_> {
    pub fn registers(self) -> ffi::Registers {
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_registers(self.raw) }
    }

    /// Whether one register holds a value of this type.
    pub fn is_legal(self, ty: plan::Type) -> bool {
        // SAFETY: the handles are live.
        unsafe { ffi::espalier_is_legal(self.raw, Type::of_numbers(self.function, ty).raw()) }
    }

    /// Whether it adds floats of this type without a call, though perhaps in a wider format.
    pub fn adds_floats(self, ty: plan::Type) -> bool {
        // SAFETY: the handles are live.
        unsafe { ffi::espalier_adds_floats(self.raw, Type::of_numbers(self.function, ty).raw()) }
    }
}

impl Lowering for Target<'_> {
    fn instructions(&self, op: Op, result: plan::Type, operand: plan::Type) -> Option<u32> {
        use Operator::{Mul, SMax, SMin, UMax, UMin};
        let raw = |ty| Type::of_numbers(self.function, ty).raw();
        // SAFETY: the handles are live, and the types suit the operation.
        let count = unsafe {
            match op {
                Op::Join(Mul) => ffi::espalier_multiply_cost(self.raw, raw(result)),
                Op::Join(operator @ (SMin | SMax | UMin | UMax)) => ffi::espalier_extremum_cost(
                    self.raw,
                    raw(result),
                    matches!(operator, SMin | SMax),
                ),
                Op::Cast(cast @ (Cast::Truncate | Cast::ZeroExtend | Cast::SignExtend)) => {
                    let signed = cast == Cast::SignExtend;
                    ffi::espalier_resize_cost(self.raw, raw(result), raw(operand), signed)
                }
                _ => 0,
            }
        };
        (count > 0).then_some(count)
    }
}

impl Processor {
    /// Whether it has a feature such as `+fma`, which its target must know.
    pub fn has(&self, feature: &str) -> bool {
        // SAFETY: the processor is live.
        unsafe { ffi::espalier_processor_has(self.0, Text::new(feature)) }
    }

    pub fn issue_width(&self) -> u32 {
        // SAFETY: the processor is live.
        unsafe { ffi::espalier_issue_width(self.0) }
    }

    /// How many operations can be in flight; at most one if it runs them in order.
    pub fn window(&self) -> u32 {
        // SAFETY: the processor is live.
        unsafe { ffi::espalier_window(self.0) }.try_into().unwrap_or(0)
    }

    /// The timing of a machine instruction, by its name in the back end's tables.
    pub fn timing(&self, instruction: &str) -> Option<UnitTiming> {
        let (mut latency, mut interval) = (0, 0.0);
        // SAFETY: the processor is live.
        let is_known = unsafe {
            ffi::espalier_instruction_timing(
                self.0,
                Text::new(instruction),
                &mut latency,
                &mut interval,
            )
        };
        is_known.then_some(UnitTiming { latency: latency.into(), interval })
    }
}

impl Drop for Processor {
    fn drop(&mut self) {
        // SAFETY: this is its only owner.
        unsafe { ffi::espalier_processor_destroy(self.0) }
    }
}
