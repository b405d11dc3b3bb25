//! Finds the bounds and base pointers that a loop loads again and again, because a store might have
//! hit them. Until they are taken as unchanged, it has no count and its addresses have no steps.

use rustc_hash::FxHashSet;

use super::simple_loop::SimpleLoop;
use crate::ir::{Instruction, Opcode, Value};

/// What can be computed once, ahead of the loop.
pub struct Steering<'f> {
    /// The loads, and the addresses that lead to them, in program order.
    pub operations: Vec<Instruction<'f>>,
    /// The phis that pass one of the loads on to the next iteration.
    pub phis: Vec<Instruction<'f>>,
}

/// None if no such load steers the loop.
pub fn steering<'f>(
    SimpleLoop { region, l, latch, .. }: SimpleLoop<'_, 'f>,
) -> Option<Steering<'f>> {
    let is_outside = |value: Value| value.as_instruction().is_none_or(|it| !l.contains(it.block()));
    let is_load = |it: Instruction| it.opcode() == Opcode::LLVMLoad && it.is_simple_access();
    let stores = region.instructions().filter(|it| it.opcode() == Opcode::LLVMStore);
    let written: FxHashSet<Value> = stores.map(|store| store.operand(1)).collect();
    // Only what the first iteration is sure to load may be loaded ahead of it.
    let first_exit = region.blocks.iter().position(|block| block.successors().len() > 1)?;
    let sure = || region.blocks[..=first_exit].iter().flat_map(|block| block.instructions());
    let is_reloaded = |value: Value<'f>| {
        let load =
            value.as_instruction().filter(|&it| is_load(it) && sure().any(|other| other == it));
        load.is_some_and(|it| is_outside(it.operand(0)) && !written.contains(&it.operand(0)))
    };
    let steers = steers(region.instructions(), |value| !is_outside(value));
    let mut phis = Vec::from_iter(l.header().phis().filter(|phi| steers.contains(phi)));
    phis.retain(|phi| phi.incoming_from(latch).is_some_and(is_reloaded));

    // These have the first iteration's values if they are computed ahead of it.
    let mut exact: FxHashSet<Value> = phis.iter().map(|phi| **phi).collect();
    let (mut operations, mut has_stored) = (Vec::new(), false);
    for it in sure() {
        has_stored |= it.opcode() == Opcode::LLVMStore;
        let is_address = matches!(it.opcode(), Opcode::LLVMGetElementPtr | Opcode::LLVMBitCast);
        let is_held = is_load(it) && !written.contains(&it.operand(0));
        let is_ready = it.operands().all(|operand| is_outside(operand) || exact.contains(&operand));
        if (is_address || is_held) && is_ready && steers.contains(&it) {
            operations.push(it);
            exact.extend((is_address || !has_stored).then_some(*it));
        }
    }
    let has_load = operations.iter().any(|&it| is_load(it));
    (has_load && !written.is_empty()).then_some(Steering { operations, phis })
}

/// All of a loop's values that its addresses and its exits depend on. These are no secrets, so a
/// guard may test them.
fn steers<'f>(
    instructions: impl Iterator<Item = Instruction<'f>>,
    is_inside: impl Fn(Value) -> bool,
) -> FxHashSet<Instruction<'f>> {
    let steered = |it: Instruction<'f>| match it.opcode() {
        Opcode::LLVMLoad | Opcode::LLVMStore | Opcode::LLVMBr | Opcode::LLVMSwitch => {
            it.operands().last()
        }
        _ => None,
    };
    let (mut pending, mut found) =
        (Vec::from_iter(instructions.filter_map(steered)), FxHashSet::default());
    while let Some(value) = pending.pop() {
        let new = value.as_instruction().filter(|&it| is_inside(*it) && found.insert(it));
        pending.extend(new.into_iter().flat_map(Instruction::operands));
    }
    found
}
