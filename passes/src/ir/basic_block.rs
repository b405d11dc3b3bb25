//! Basic blocks.

use std::iter::successors;

use super::ffi;
use super::{Instruction, Opcode, Value, handle};

handle!(BasicBlock(ffi::LLVMBasicBlockRef));

impl<'f> BasicBlock<'f> {
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'f>> {
        // SAFETY: the handles are live.
        unsafe {
            let first = Instruction::nullable(ffi::LLVMGetFirstInstruction(self.raw()));
            successors(first, |last| Instruction::nullable(ffi::LLVMGetNextInstruction(last.raw())))
        }
    }

    pub fn phis(self) -> impl Iterator<Item = Instruction<'f>> {
        self.instructions().take_while(|instruction| instruction.opcode() == Opcode::LLVMPHI)
    }

    pub fn terminator(self) -> Instruction<'f> {
        // SAFETY: the handle is live.
        Instruction::new(unsafe { ffi::LLVMGetBasicBlockTerminator(self.raw()) })
    }

    /// For a conditional branch, the block for true comes first, and for a switch, the default.
    pub fn successors(self) -> impl DoubleEndedIterator<Item = BasicBlock<'f>> + ExactSizeIterator {
        let terminator = self.terminator().raw();
        // SAFETY: it is a live terminator, and each index is in range.
        unsafe {
            (0..ffi::LLVMGetNumSuccessors(terminator))
                .map(move |index| Self::new(ffi::LLVMGetSuccessor(terminator, index)))
        }
    }

    /// Makes the block branch to `new` where it branched to `old`. Phis are the caller's business.
    pub fn redirect(self, old: Self, new: Self) {
        for (index, _) in (0..).zip(self.successors()).filter(|(_, to)| *to == old) {
            // SAFETY: the handles are live, and the index is in range.
            unsafe { ffi::LLVMSetSuccessor(self.terminator().raw(), index, new.raw()) }
        }
    }

    /// Says how likely its conditional branch is to go each way, in proportion.
    pub fn set_odds(self, [taken, not_taken]: [u32; 2]) {
        assert_eq!(self.successors().len(), 2);
        // SAFETY: it is a live terminator with a successor for each number.
        unsafe { ffi::espalier_set_odds(self.terminator().raw(), taken, not_taken) }
    }

    /// Tells a sampling profiler that each run of the block does `factor` runs of its source lines.
    pub fn multiply_samples(self, factor: u32) {
        // SAFETY: the handle is live.
        unsafe { ffi::espalier_multiply_samples(self.raw(), factor) }
    }

    /// A number that no other live block has, and that outlasts a commit.
    pub fn id(self) -> usize {
        self.raw().addr()
    }

    pub fn name(self) -> String {
        self.value().name()
    }

    /// The block as an operand of a branch.
    pub fn value(self) -> Value<'f> {
        // SAFETY: the handle is live.
        Value::new(unsafe { ffi::LLVMBasicBlockAsValue(self.raw()) })
    }

    /// Gives this block's back edge the loop options of `from`'s, and `names` too.
    pub fn copy_loop_options(self, from: Self, names: &[&str]) {
        self.add_loop_options(from, false, names);
    }

    /// Like [`BasicBlock::copy_loop_options`], for when `from` no longer has the back edge.
    pub fn take_loop_options(self, from: Self, names: &[&str]) {
        self.add_loop_options(from, true, names);
    }

    fn add_loop_options(self, from: Self, moves: bool, names: &[&str]) {
        let names: Vec<_> = names.iter().map(|name| ffi::Text::new(name)).collect();
        let (to, from) = (self.terminator().raw(), from.terminator().raw());
        // SAFETY: the handles are live, and the names outlive the call.
        unsafe { ffi::espalier_add_loop_options(to, from, moves, names.as_ptr(), names.len()) }
    }
}
