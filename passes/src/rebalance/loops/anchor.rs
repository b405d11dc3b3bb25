//! Lets LLVM's loop passes treat an original loop as they would have, although several paths now
//! lead to it. Otherwise it would neither run nor round as it does without the plugin.

use crate::ir::{Block, Builder, Function, Opcode, Value};
use crate::plan::{Predicate, Type};

/// The metadata that tells an anchor from a `llvm.sideeffect` of the program's own.
const ANCHOR: &str = "espalier.anchor";

/// An original loop, and the block where the paths to it meet.
pub struct Entrance<'f> {
    pub meeting: Block<'f>,
    pub header: Block<'f>,
    pub latch: Block<'f>,
    /// How often the latch goes round, if that is the loop's only exit.
    pub count: Option<Value<'f>>,
}

/// Keeps the meeting block from being removed as empty, until [`remove_all`].
pub fn add<'f>(function: &'f Function, entrance: Entrance<'f>) {
    let builder = Builder::before(function, entrance.meeting.terminator());
    builder.hint("sideeffect", &[]).mark(ANCHOR);
    let test = entrance.latch.terminator().operands().next().and_then(Value::as_instruction);
    if let Some(count) = entrance.count.filter(|_| test.is_some_and(|it| it.comparison().is_some()))
    {
        leave_by_count(&builder, &entrance, count);
    }
}

pub fn remove_all(function: &Function) {
    if !function.attribute(super::GROWTH).is_empty() {
        let anchors = function.instructions().filter(|it| it.has_metadata(ANCHOR));
        anchors.for_each(|anchor| function.erase(anchor));
    }
}

/// To count a loop that ends on `<` or `>`, the unroller needs the conditions that lead to it, and
/// it looks for those only along a single path. So the loop is given its count outright.
fn leave_by_count<'f>(builder: &Builder<'f>, entrance: &Entrance<'f>, count: Value<'f>) {
    let &Entrance { meeting, header, latch, .. } = entrance;
    let (branch, ty) = (latch.terminator(), count.ty().describe());
    builder.move_before(header.instructions().next().expect("a block is not empty"));
    let rounds = builder.phi(count.ty());
    builder.move_before(branch);
    rounds.add_incoming(builder.int(ty, 0), meeting);
    rounds.add_incoming(builder.binary(Opcode::LLVMAdd, *rounds, builder.int(ty, 1)), latch);
    let mut test = builder.compare(Predicate::Equal, *rounds, count);
    if latch.successors().next() == Some(header) {
        test = builder.binary(Opcode::LLVMXor, test, builder.int(Type::BOOL, 1));
    }
    branch.operand(0).as_instruction().inspect(|&old| builder.function().retire(old));
    branch.set_operand(0, test);
}
