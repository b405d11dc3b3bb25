//! The one comparison that keeps short runs from calling their fast path.
//!
//! ```llvm
//!                                                  br i1 %long, label %call, label %original
//! %r = call @f.espalier(..., i1 %long)     =>    call:
//! %ran = extractvalue %r, 0                        %r = call @f.espalier(..., i1 poison)
//! br i1 %ran, label %done, label %original         ...
//! ```
//!
//! A fast path declines a short run by itself, so the left side is right too. It stays until LLVM's
//! loop passes are over: they look for a loop's conditions only along a single path to it, and
//! without those the original would neither run nor round as it does without the plugin.

use super::odds::USUALLY;
use super::signature::{GROWTH, RAN};
use crate::ir::{Builder, Function, Instruction, Opcode};

/// The metadata of a call whose gate is yet to be written.
pub const PENDING: &str = "espalier.gate";

pub fn open_all(function: &mut Function) {
    if function.attribute(GROWTH).is_empty() {
        return;
    }
    let calls = Vec::from_iter(function.instructions().filter(|it| it.has_metadata(PENDING)));
    calls.iter().for_each(|call| call.drop_metadata(PENDING));
    let calls = Vec::from_iter(calls.into_iter().filter(|&call| is_as_written(function, call)));
    calls.into_iter().for_each(|call| open(function, call));
    function.commit();
}

/// Writes the gate, with the odds that the branch after `call` has so far.
pub fn open<'f>(function: &'f Function, call: Instruction<'f>) {
    let last = call.operands().len() - 1;
    let (is_long, head) = (call.operand(last), call.block());
    let builder = Builder::before(function, head.terminator());
    call.set_operand(last as u32, builder.poison(is_long.ty()));
    if is_long.int_value().is_some_and(|it| it != 0) {
        return;
    }
    let [done, declined] = [0, 1].map(|it| head.successors().nth(it).expect("it has two ways"));
    let original = builder.new_block(c"original", declined);
    builder.divert([head, declined], [original; 2]);

    let calling = builder.split_before(call, "fast.call");
    // The count of an exit that is never reached may be poison, on which no code may branch.
    let is_long = builder.freeze(is_long);
    builder.duplicate(calling.terminator()).set_operand(0, is_long);
    head.redirect(done, calling);
    calling.set_odds([USUALLY, 1]);
}

/// Whether the call can still be skipped just as if it had declined.
fn is_as_written(function: &Function, call: Instruction) -> bool {
    let block = call.block();
    let after = block.instructions().skip_while(|&it| it != call).skip(1);
    let mut after = Vec::from_iter(after.filter(|it| !it.is_debug_info()));
    let is_field =
        |it: &Instruction| it.opcode() == Opcode::LLVMExtractValue && it.operand(0) == *call;
    let branch = after.pop().filter(|it| it.opcode() == Opcode::LLVMBr);
    let ran = branch.and_then(|it| it.operands().next()?.as_instruction());
    let [done, declined] = Vec::from_iter(block.successors())[..] else { return false };
    ran.is_some_and(|it| is_field(&it) && it.indices() == [RAN])
        && done != declined
        && after.iter().all(is_field)
        && after.into_iter().chain([call]).all(|it| function.edge_dominates_uses(it, done))
}
