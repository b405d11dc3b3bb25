//! The shape of loop that can be read into a problem.

use super::region::Region;
use crate::ir::{BasicBlock, Instruction, Loop, Opcode, Value};
use crate::plan::Refusal;

/// A switch that leaves is copied as a comparison for each case.
const MOST_CASES: usize = 4;

/// An innermost loop that can be copied, and whose blocks run one after the other.
#[derive(Clone, Copy)]
pub struct SimpleLoop<'a, 'f> {
    pub region: &'a Region<'f>,
    pub l: Loop<'f>,
    pub latch: BasicBlock<'f>,
    pub entering: BasicBlock<'f>,
}

impl<'a, 'f> SimpleLoop<'a, 'f> {
    pub fn new(region: &'a Region<'f>) -> Result<Self, Refusal> {
        let l = region.innermost_loop().ok_or(Refusal::Branches)?;
        let is_link = |block: &BasicBlock| {
            let stays: Vec<bool> = block.successors().map(|it| l.contains(it)).collect();
            match block.terminator().opcode() {
                Opcode::LLVMBr => matches!(stays[..], [true] | [true, false] | [false, true]),
                // Clang makes one of a test for several delimiters.
                Opcode::LLVMSwitch => {
                    (1..=MOST_CASES).contains(&(stays.len() - 1))
                        && stays[0]
                        && !stays[1..].contains(&true)
                }
                _ => false,
            }
        };
        // The graph has no edge to a callee, so a copy would call what the original last did.
        let varies = |value: Value| value.as_instruction().is_some_and(|it| l.contains(it.block()));
        let may_copy = |it: Instruction| it.may_duplicate() && !it.other_operands().any(varies);
        let merges = region.blocks[1..].iter().any(|block| block.phis().next().is_some());
        match (l.entering(), l.latch()) {
            _ if merges || !region.blocks.iter().all(is_link) => Err(Refusal::Branches),
            _ if region.blocks.iter().all(|block| block.successors().len() == 1) => {
                Err(Refusal::NothingToSay)
            }
            _ if !region.instructions().all(may_copy) => Err(Refusal::CannotCopy),
            (Some(entering), Some(latch)) => Ok(Self { region, l, latch, entering }),
            _ => Err(Refusal::Branches),
        }
    }
}
