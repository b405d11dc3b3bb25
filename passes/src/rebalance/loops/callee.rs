//! A finished fast path, and the two ways to get there.

use super::signature::RAN;
use crate::ir::{BasicBlock, Builder, Helper, Instruction, Value};

pub enum Callee<'f> {
    /// A function of the module.
    Kept(Value<'f>),
    /// Its blocks will move into the caller.
    Loose(Helper),
}

/// Moves the helper's blocks ahead of `declined`, and leads there wherever it declines. Returns its
/// entry and its other returns. The builder stays where it is.
pub fn absorb<'f>(
    builder: &Builder<'f>,
    helper: Helper,
    arguments: &[Value<'f>],
    declined: BasicBlock<'f>,
) -> (BasicBlock<'f>, Vec<Instruction<'f>>) {
    let function = builder.function();
    let (entry, mut returns) = helper.move_into(function, declined, arguments);
    returns.retain(|&ret| {
        // A fast path that declines returns a constant.
        let (builder, record) = (Builder::before(function, ret), ret.operand(0));
        let declines =
            record.as_instruction().is_none() && builder.field(record, RAN).int_value() == Some(0);
        if declines {
            function.erase(ret);
            builder.move_to_end(ret.block());
            builder.jump(declined);
        }
        !declines
    });
    (entry, returns)
}
