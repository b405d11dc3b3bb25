//! The values that a phi takes from its block's predecessors.

use super::{BasicBlock, Instruction, Opcode, Value, ffi};

impl<'f> Instruction<'f> {
    /// The values that a phi takes, each with the block that it comes from.
    pub fn incoming(self) -> impl Iterator<Item = (Value<'f>, BasicBlock<'f>)> {
        assert_eq!(self.opcode(), Opcode::LLVMPHI);
        let raw = self.raw();
        // SAFETY: it is a phi, with a block for each operand.
        let block = move |index| BasicBlock::new(unsafe { ffi::LLVMGetIncomingBlock(raw, index) });
        self.operands().zip((0..).map(block))
    }

    pub fn incoming_from(self, block: BasicBlock) -> Option<Value<'f>> {
        self.incoming().find(|(_, from)| from.raw() == block.raw()).map(|(value, _)| value)
    }

    pub fn add_incoming(self, value: Value<'f>, from: BasicBlock<'f>) {
        assert!(self.opcode() == Opcode::LLVMPHI && self.ty() == value.ty());
        // SAFETY: it is a phi of the value's type.
        unsafe { ffi::LLVMAddIncoming(self.raw(), &mut value.raw(), &mut from.raw(), 1) }
    }

    /// Makes a phi take `value` over one edge from `new`, in place of all its edges from `old`.
    pub fn enter_only_from(self, old: BasicBlock<'f>, new: BasicBlock<'f>, value: Value<'f>) {
        self.add_incoming(value, new);
        while let Some(index) = self.incoming().position(|(_, from)| from == old) {
            // SAFETY: it is a phi, which keeps another value, and the index is in range.
            unsafe { ffi::espalier_remove_incoming(self.raw(), index as u32) }
        }
    }

    /// Makes a phi take `value` from `new` where it took something from `old`.
    pub fn redirect_incoming(self, old: BasicBlock<'f>, new: BasicBlock<'f>, value: Value<'f>) {
        assert_eq!(self.ty(), value.ty());
        for (index, _) in (0..).zip(self.incoming()).filter(|(_, (_, from))| *from == old) {
            // SAFETY: it is a phi of the value's type, and the index is in range.
            unsafe {
                ffi::espalier_set_incoming_block(self.raw(), index, new.raw());
                ffi::LLVMSetOperand(self.raw(), index, value.raw());
            }
        }
    }
}
