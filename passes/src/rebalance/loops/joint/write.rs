//! Writes a routine as IR.

use crate::ir::{BasicBlock, Builder, Instruction, Value};
use crate::plan::operations::routine::{Routine, Step};
use crate::plan::{Graph, Id, Type};
use crate::read::region::Values;
use crate::rebalance::loops::odds::Odds;
use crate::rebalance::loops::write::FINAL;
use crate::rebalance::{selects, write};

/// Nothing is to be gained by vectorising the new loops, which are short or wide already.
pub const SETTLED: [&str; 3] = [FINAL[0], FINAL[1], "llvm.loop.disable_nonforced"];

struct Writer<'a, 'f> {
    builder: &'a Builder<'f>,
    graph: &'a Graph,
    values: Values<'f>,
    /// The phi of the block that every return leads to.
    result: Instruction<'f>,
}

/// Writes `routine` where the builder stands, and goes on in `end`, which is empty. Returns its result.
pub fn routine<'f>(
    builder: &Builder<'f>,
    Routine { graph, steps }: &Routine,
    values: Values<'f>,
    end: BasicBlock<'f>,
) -> Value<'f> {
    let start = builder.block();
    builder.move_to_end(end);
    let result = builder.phi(builder.ty(Type::INDEX));
    builder.move_to_end(start);
    Writer { builder, graph, values, result }.steps(steps);
    builder.move_to_end(end);
    *result
}

impl<'f> Writer<'_, 'f> {
    fn steps(&mut self, steps: &[Step]) {
        let (builder, end) = (self.builder, self.result.block());
        for step in steps {
            match step {
                Step::Do(id) => drop(write::node(builder, self.graph, &mut self.values, *id)),
                Step::Require { holds, otherwise, .. } => {
                    let next = builder.new_block(c"joint.sure", end);
                    self.result.add_incoming(self.value(*otherwise), builder.block());
                    builder.branch(self.value(*holds), [next, end], Some(Odds::SAFE));
                    builder.move_to_end(next);
                }
                Step::Repeat { phis, body, again, .. } => self.repeat(phis, body, *again),
                Step::If { holds, body } => {
                    let [this, other] =
                        [c"joint.layout", c"joint.other"].map(|it| builder.new_block(it, end));
                    builder.branch(self.value(*holds), [this, other], None);
                    builder.move_to_end(this);
                    self.steps(body);
                    builder.move_to_end(other);
                }
                Step::Return(id) => {
                    self.result.add_incoming(self.value(*id), builder.block());
                    builder.jump(end);
                }
            }
        }
    }

    fn repeat(&mut self, phis: &[Id], body: &[Step], again: Id) {
        let (builder, graph, end) = (self.builder, self.graph, self.result.block());
        let (before, header) = (builder.block(), builder.new_block(c"joint.body", end));
        builder.jump(header);
        builder.move_to_end(header);
        let mut written = Vec::new();
        for &id in phis {
            let phi = builder.loop_phi(self.value(graph[id].operands[0]), before);
            self.values.set(id, *phi);
            written.push(phi);
        }
        self.steps(body);
        let (latch, after) = (builder.block(), builder.new_block(c"joint.after", end));
        for (id, phi) in phis.iter().zip(written) {
            phi.redirect_incoming(
                header,
                latch,
                builder.retyped(self.value(graph.feeds[id].from), phi.ty()),
            );
        }
        builder.branch(self.value(again), [header, after], None);
        latch.copy_loop_options(latch, &SETTLED);
        selects::protect(&[header, latch]);
        builder.move_to_end(after);
    }

    fn value(&self, id: Id) -> Value<'f> {
        write::operand(self.builder, self.graph, &self.values, id)
    }
}
