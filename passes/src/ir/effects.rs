//! What ties an instruction to its place, besides its operands.

use bitflags::bitflags;

use super::{Function, Instruction, Opcode, Value, ffi};

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[repr(transparent)]
    pub struct Effect: u8 {
        const READS = 1;
        const WRITES = 2;
        /// It may throw or never end.
        const MAY_NOT_RETURN = 4;
    }
}

// effects.cpp
unsafe extern "C" {
    fn espalier_effect(instruction: ffi::LLVMValueRef) -> Effect;
    fn espalier_effect_on(
        analyses: *mut ffi::AnalysisManager,
        instruction: ffi::LLVMValueRef,
        other: ffi::LLVMValueRef,
    ) -> Effect;
}

impl<'f> Instruction<'f> {
    pub fn effect(self) -> Effect {
        // SAFETY: the handle is a live instruction.
        unsafe { espalier_effect(self.raw()) }
    }

    pub fn is_call(self) -> bool {
        matches!(self.opcode(), Opcode::LLVMCall | Opcode::LLVMInvoke | Opcode::LLVMCallBr)
    }

    /// What [`Instruction::operands`] leaves out, such as a callee and operand bundles.
    pub fn other_operands(self) -> impl Iterator<Item = Value<'f>> {
        let raw = self.raw();
        // SAFETY: the handle is live, and each index is in range.
        unsafe {
            (self.operands().len() as u32..ffi::LLVMGetNumOperands(raw) as u32)
                .map(move |index| Value::new(ffi::LLVMGetOperand(raw, index)))
        }
    }
}

impl Function {
    /// What `instruction` may do to the memory that `other` touches, by alias analysis.
    pub fn effect_on(&self, instruction: Instruction, other: Instruction) -> Effect {
        // SAFETY: the handles are live.
        unsafe { espalier_effect_on(self.analyses(), instruction.raw(), other.raw()) }
    }
}
