//! Keeps integer choices from becoming branches, whose timing would give their data away.
//!
//! A back end makes a branch of a select if that shortens its loop by a large enough share. In a
//! loop that this pass has shortened, a select that was safe may newly qualify.

use std::cell::LazyCell;

use crate::ir::{Architecture, BasicBlock, Function, Instruction, Opcode, Value};
use crate::plan::Refusal;

/// The intrinsics of which x86 makes a select that cannot be marked.
const EXTREMA: [&str; 4] = ["smin.", "smax.", "umin.", "umax."];
const SATURATING: &str = ".sat.";

/// Refuses a loop with a choice that this LLVM's back end cannot be told to keep.
pub fn check<'f, I>(function: &Function, instructions: impl Fn() -> I) -> Result<(), Refusal>
where
    I: Iterator<Item = Instruction<'f>>,
{
    let heeds = |bits| function.heeds_unpredictable(bits);
    let keeps_marks = LazyCell::new(|| instructions().filter_map(width_given).all(heeds));
    let may_branch = |it: Instruction| match it.intrinsic() {
        Some(name) if EXTREMA.iter().any(|start| name.starts_with(start)) => !accumulates(it),
        Some(name) => name.contains(SATURATING),
        None => is_select(&it) && !*keeps_marks,
    };
    let mut choices = instructions().filter(|&it| may_branch(it));
    let is_safe = function.architecture() != Architecture::X86 || !choices.any(|it| is_word(&it));
    if is_safe { Ok(()) } else { Err(Refusal::MayBranch) }
}

/// Tells the back end to keep the selects of a loop that has changed.
pub fn protect(blocks: &[BasicBlock]) {
    let instructions = blocks.iter().flat_map(|block| block.instructions());
    instructions.filter(is_select).filter(is_word).for_each(|select| select.mark("unpredictable"));
}

/// The width at which the back end may remake a select because of this instruction.
fn width_given(instruction: Instruction) -> Option<u32> {
    use Opcode::*;
    let bits = |value: Value| value.ty().describe().bits();
    match instruction.opcode() {
        LLVMICmp => Some(bits(instruction.operand(0)).max(32)),
        LLVMSelect | LLVMTrunc | LLVMZExt | LLVMSExt => {
            is_word(&instruction).then(|| bits(*instruction))
        }
        _ => None,
    }
}

/// Whether an extremum reads its own last result. A branch pays only where one operand comes much
/// later than the other, and there both wait for the same input.
fn accumulates(choice: Instruction) -> bool {
    let mut operands = choice.operands().filter_map(Value::as_instruction);
    operands.any(|it| it.opcode() == Opcode::LLVMPHI && it.operands().any(|fed| fed == *choice))
}

fn is_select(instruction: &Instruction) -> bool {
    instruction.opcode() == Opcode::LLVMSelect
}

fn is_word(instruction: &Instruction) -> bool {
    let ty = instruction.ty().describe();
    !ty.is_float() && !ty.is_vector() && ty.bits() > 1
}
