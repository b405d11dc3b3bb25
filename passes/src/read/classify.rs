//! Says what kind of operation an instruction is.

use crate::ir::{Function, Instruction, Opcode, Value};
use crate::plan::{Bits, Cast, Flags, Node, Op, Operator, Traits, Work};

/// Intrinsics that work lane by lane and are overloaded on their first argument's type alone.
const LANEWISE: [(&str, Op); 21] = [
    ("fma", Op::MulAdd),
    ("fmuladd", Op::MulAdd),
    ("abs", Op::Abs),
    ("fabs", Op::Abs),
    ("fshl", Op::Bits(Bits::FunnelLeft)),
    ("fshr", Op::Bits(Bits::FunnelRight)),
    ("bswap", Op::Bits(Bits::SwapBytes)),
    ("copysign", Op::Other(Work::Simple)),
    ("sqrt", Op::Other(Work::SquareRoot)),
    ("ctpop", Op::Bits(Bits::CountOnes)),
    ("ctlz", Op::Bits(Bits::CountLeadingZeros)),
    ("cttz", Op::Bits(Bits::CountTrailingZeros)),
    ("bitreverse", Op::Bits(Bits::Reverse)),
    ("floor", Op::Other(Work::Convert)),
    ("ceil", Op::Other(Work::Convert)),
    ("trunc", Op::Other(Work::Convert)),
    ("rint", Op::Other(Work::Convert)),
    ("sadd.sat", Op::Saturate { subtracts: false, signed: true }),
    ("uadd.sat", Op::Saturate { subtracts: false, signed: false }),
    ("ssub.sat", Op::Saturate { subtracts: true, signed: true }),
    ("usub.sat", Op::Saturate { subtracts: true, signed: false }),
];

/// Intrinsics that only inform the optimiser, so that a copy of a loop may leave them out.
const HINTS: [&str; 3] = ["assume", "experimental.noalias.scope.decl", "pseudoprobe"];

/// The node for `instruction`, as yet without operands.
pub fn node(function: &Function, instruction: Instruction) -> Node {
    let ty = instruction.ty().describe();
    let (op, mut traits) = match operation(function, instruction) {
        // Such as arithmetic in PowerPC's pairs of doubles.
        (Op::Join(_) | Op::Sub | Op::Neg | Op::MulAdd, _) if !ty.is_number() => {
            (Op::Other(Work::Call), Traits::empty())
        }
        known => known,
    };
    traits.set(Traits::SINGLE_USE, instruction.has_uses(1));
    let is_selected = traits.contains(Traits::SELECTED);
    let flags = if is_selected { selection_flags(instruction) } else { instruction.flags() };
    Node { traits, flags, ..Node::new(op, ty, &[]) }
}

/// Whether the instruction does the same in any function, and calls none.
pub fn is_portable(function: &Function, instruction: Instruction) -> bool {
    let is_arithmetic = |name: String| {
        ["x86.", "aarch64.", "vector.reduce."].iter().any(|it| name.starts_with(it))
            || name.contains(".with.overflow.")
    };
    match operation(function, instruction) {
        _ if instruction.is_debug_info() => true,
        (_, traits) if traits.contains(Traits::EFFECTS) => false,
        (Op::Other(Work::Intrinsic), _) => instruction.intrinsic().is_some_and(is_arithmetic),
        (op, _) => op != Op::Other(Work::Call) && !is_probe(instruction),
    }
}

/// Whether it only informs the optimiser or a profiler.
pub fn is_hint(instruction: Instruction) -> bool {
    instruction.intrinsic().is_some_and(|name| HINTS.contains(&name.as_str()))
}

/// Whether it marks a place for a sampling profiler.
pub fn is_probe(instruction: Instruction) -> bool {
    instruction.intrinsic().is_some_and(|name| name == "pseudoprobe")
}

/// The name under which a lanewise intrinsic is declared for other types.
pub fn lanewise_intrinsic(instruction: Instruction) -> Option<&'static str> {
    lanewise(&instruction.intrinsic()?).map(|(name, _)| name)
}

fn lanewise(called: &str) -> Option<(&'static str, Op)> {
    let (called, _types) = called.rsplit_once('.')?;
    let extrema = Operator::EXTREMA.map(|operator| (operator.name(), Op::Join(operator)));
    extrema.into_iter().chain(LANEWISE).find(|(name, _)| *name == called)
}

fn operation(function: &Function, instruction: Instruction) -> (Op, Traits) {
    use Opcode::*;
    let whole = |work| (Op::Other(work), Traits::empty());
    let op = match instruction.opcode() {
        LLVMAdd | LLVMFAdd => Op::Join(Operator::Add),
        LLVMMul | LLVMFMul => Op::Join(Operator::Mul),
        LLVMAnd => Op::Join(Operator::And),
        LLVMOr => Op::Join(Operator::Or),
        LLVMXor => Op::Join(Operator::Xor),
        LLVMSub | LLVMFSub => Op::Sub,
        LLVMFNeg => Op::Neg,
        LLVMShl => Op::ShiftLeft,
        opcode @ (LLVMLShr | LLVMAShr) => Op::ShiftRight { signed: opcode == LLVMAShr },
        LLVMTrunc => Op::Cast(Cast::Truncate),
        LLVMZExt => Op::Cast(Cast::ZeroExtend),
        LLVMSExt => Op::Cast(Cast::SignExtend),
        LLVMFPExt | LLVMFPTrunc => Op::Cast(Cast::Float),
        LLVMFreeze => Op::Freeze,
        opcode @ (LLVMUDiv | LLVMSDiv | LLVMFDiv | LLVMURem | LLVMSRem) => Op::Divide {
            signed: matches!(opcode, LLVMSDiv | LLVMSRem),
            remainder: matches!(opcode, LLVMURem | LLVMSRem),
        },
        LLVMFPToUI | LLVMFPToSI | LLVMUIToFP | LLVMSIToFP => Op::Other(Work::Convert),
        _ if let Some(predicate) = instruction.predicate() => {
            let carry = if is_carry_test(instruction) { Traits::CARRY } else { Traits::empty() };
            return (Op::Compare(predicate), Traits::LANEWISE | carry);
        }
        LLVMFCmp => Op::Other(Work::Compare),
        LLVMSelect => match selected_extremum(instruction) {
            Some(operator) => return (Op::Join(operator), Traits::LANEWISE | Traits::SELECTED),
            None => Op::Select,
        },
        LLVMBitCast => Op::Other(Work::Free),
        LLVMLoad if instruction.is_simple_access() => Op::Load,
        LLVMStore if instruction.is_simple_access() => Op::Store,
        LLVMPHI => return whole(Work::Merge),
        _ if let Some(gep) = instruction.as_gep() => {
            return (Op::Address { offset: gep.offset(function) }, Traits::empty());
        }
        LLVMPtrToInt => return (Op::PointerBits, Traits::empty()),
        LLVMIntToPtr | LLVMAddrSpaceCast | LLVMInsertValue => {
            return whole(Work::Free);
        }
        LLVMExtractValue if instruction.ty().describe().bits() == 1 => {
            return (Op::Other(Work::Compare), Traits::CARRY);
        }
        LLVMExtractValue => return whole(Work::Free),
        LLVMExtractElement | LLVMInsertElement | LLVMShuffleVector => return whole(Work::Shuffle),
        LLVMBr | LLVMSwitch | LLVMRet | LLVMUnreachable => return whole(Work::Branch),
        LLVMAlloca | LLVMLoad | LLVMStore => return (Op::Other(Work::Simple), Traits::EFFECTS),
        _ => return call(instruction),
    };
    (op, Traits::LANEWISE)
}

fn call(instruction: Instruction) -> (Op, Traits) {
    let effects = if instruction.has_effects() { Traits::EFFECTS } else { Traits::empty() };
    let Some(called) = instruction.intrinsic() else {
        let is_pin = instruction.is_blank_asm() && instruction.operands().len() == 1;
        return (if is_pin { Op::Pin } else { Op::Other(Work::Call) }, effects);
    };
    match lanewise(&called) {
        // Only its type tells the switch of `abs` or of a bit count from a lane.
        Some((_, op @ (Op::Abs | Op::Bits(_) | Op::Saturate { .. })))
            if instruction.ty().describe().bits() == 1 =>
        {
            (op, effects)
        }
        Some((_, op)) => (op, Traits::LANEWISE),
        None if called.starts_with("arithmetic.fence") => (Op::Pin, effects),
        None if HINTS.contains(&called.as_str()) => (Op::Other(Work::Free), Traits::empty()),
        None if called.starts_with("lifetime.") => (Op::Other(Work::Free), effects),
        None if called.starts_with("mem") => (Op::Other(Work::Call), effects),
        None => (Op::Other(Work::Intrinsic), effects),
    }
}

/// Whether it compares a sum with one of its terms, which finds the carry.
fn is_carry_test(comparison: Instruction) -> bool {
    let is_sum_of = |sum: Value, term: Value| {
        let sum = sum.as_instruction().filter(|it| it.opcode() == Opcode::LLVMAdd);
        sum.is_some_and(|sum| sum.operands().any(|operand| operand == term))
    };
    let (left, right) = (comparison.operand(0), comparison.operand(1));
    is_sum_of(left, right) || is_sum_of(right, left)
}

/// The operator of a `select (a < b), a, b` whose comparison has no other use.
fn selected_extremum(select: Instruction) -> Option<Operator> {
    let test = select.operand(0).as_instruction().filter(|test| test.has_uses(1))?;
    let comparison = test.comparison()?;
    let needed = Flags::NO_NANS | Flags::NO_SIGNED_ZEROS;
    let mut operators = match select.ty().describe() {
        ty if ty.is_int() && comparison.signed => [Operator::SMin, Operator::SMax],
        ty if ty.is_int() => [Operator::UMin, Operator::UMax],
        ty if ty.is_float() && selection_flags(select).contains(needed) => {
            [Operator::MinNum, Operator::MaxNum]
        }
        _ => return None,
    };
    if !comparison.less {
        operators.reverse();
    }
    let [compared, chosen] =
        [(test, 0), (select, 1)].map(|(it, first)| [it.operand(first), it.operand(first + 1)]);
    match chosen {
        [a, b] if a == b => None,
        _ if chosen == compared => Some(operators[0]),
        [a, b] if [b, a] == compared => Some(operators[1]),
        _ => None,
    }
}

/// What a selected minimum may assume. Its comparison rules out NaNs, but cannot tell the two zeros
/// apart, so only the select or the whole function can say that their sign does not matter.
fn selection_flags(select: Instruction) -> Flags {
    let mut flags = select.operand(0).as_instruction().map_or(Flags::empty(), Instruction::flags);
    let ignores_sign = select.flags().contains(Flags::NO_SIGNED_ZEROS)
        || select.function_attribute("no-signed-zeros-fp-math") == "true";
    flags.set(Flags::NO_SIGNED_ZEROS, ignores_sign && flags.contains(Flags::NO_NANS));
    flags
}
