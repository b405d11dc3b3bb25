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

impl<'f> Instruction<'f> {
    pub fn effect(self) -> Effect {
        // SAFETY: the handle is a live instruction.
        unsafe { ffi::espalier_effect(self.raw()) }
    }

    /// Whether it is neither volatile nor atomic, nor of Swift's error slot, which has no address.
    pub fn is_simple_access(self) -> bool {
        // SAFETY: the handle is a live instruction.
        unsafe { ffi::espalier_is_simple_access(self.raw()) }
    }

    /// Whether it is a simple load or store.
    pub fn is_plain_access(self) -> bool {
        matches!(self.opcode(), Opcode::LLVMLoad | Opcode::LLVMStore) && self.is_simple_access()
    }

    /// The address of a load or a store.
    pub fn pointer(self) -> Value<'f> {
        self.operand(usize::from(self.opcode() == Opcode::LLVMStore))
    }

    /// Whether it does more than compute its result from its operands.
    pub fn has_effects(self) -> bool {
        // SAFETY: the handle is a live instruction.
        unsafe { ffi::espalier_has_effects(self.raw()) }
    }

    pub fn may_duplicate(self) -> bool {
        // SAFETY: the handle is a live instruction.
        unsafe { ffi::espalier_may_duplicate(self.raw()) }
    }

    pub fn is_call(self) -> bool {
        matches!(self.opcode(), Opcode::LLVMCall | Opcode::LLVMInvoke | Opcode::LLVMCallBr)
    }

    /// What [`Instruction::operands`] leaves out, such as a callee and operand bundles.
    pub fn other_operands(self) -> impl Iterator<Item = Value<'f>> {
        self.all_operands().skip(self.operands().len())
    }
}

impl Function {
    /// What `instruction` may do to the memory that `other` touches, by alias analysis.
    pub fn effect_on(&self, instruction: Instruction, other: Instruction) -> Effect {
        // SAFETY: the handles are live.
        unsafe { ffi::espalier_effect_on(self.analyses(), instruction.raw(), other.raw()) }
    }

    /// The same for all that `access` touches in any iteration, at some distance from `base`.
    pub fn effect_through(
        &self,
        instruction: Instruction,
        access: Instruction,
        base: Value,
    ) -> Effect {
        // SAFETY: the handles are live.
        unsafe {
            ffi::espalier_effect_through(
                self.analyses(),
                instruction.raw(),
                access.raw(),
                base.raw(),
            )
        }
    }
}
