//! Keeps integer selects from becoming branches, whose timing would give their data away.
//!
//! A back end makes a branch of a select if that shortens its loop by a large enough share. In a
//! loop that this pass has shortened, a select that was safe may newly qualify.

use crate::ir::{Block, Function, Instruction, Opcode};
use crate::plan::Refusal;

/// Refuses a loop whose selects this LLVM's back end cannot be told to keep.
pub fn check(function: &Function, blocks: &[Block]) -> Result<(), Refusal> {
    let is_safe = function.heeds_unpredictable() || selects(blocks).next().is_none();
    if is_safe { Ok(()) } else { Err(Refusal::MayBranch) }
}

/// Tells the back end to keep the selects of a loop that has changed.
pub fn protect(blocks: &[Block]) {
    selects(blocks).for_each(|select| select.mark("unpredictable"));
}

fn selects<'f>(blocks: &[Block<'f>]) -> impl Iterator<Item = Instruction<'f>> {
    let is_word = |it: &Instruction| {
        let ty = it.ty().describe();
        !ty.is_float() && !ty.is_vector() && ty.bits() > 1
    };
    let instructions = blocks.iter().flat_map(|block| block.instructions());
    instructions.filter(|it| it.opcode() == Opcode::LLVMSelect).filter(is_word)
}
