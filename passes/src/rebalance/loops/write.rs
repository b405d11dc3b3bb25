//! Writes a blocked loop ahead of the original.
//!
//! ```text
//!   counted:  entry -> setup -> body -> join -> copy of the original -> exits
//!               '--------'---> original -------------------------------^
//!
//!   with an early exit:  gate -> original, for a while -> entry -> setup -> body -> join -> copy
//!                         '-----------------------------------------------------------------^
//! ```
//!
//! The original keeps its start values and its trip count, so that a short run gets the code that it
//! would have had, after one more test.

use super::DONE;
use crate::ir::{Block, Builder, Function, Instruction, Loop, Opcode, Value};
use crate::plan::blocking::Blocked;
use crate::plan::{Id, Op, Predicate, Type};
use crate::read::problem::{Reading, SimpleLoop};
use crate::read::region::{Region, Values};
use crate::rebalance::write;

/// The new loops are as wide and as long as they should be.
const FINAL: [&str; 2] = [DONE, "llvm.loop.unroll.disable"];
/// How much likelier a branch's usual side is taken to be.
const USUALLY: u32 = 64;

pub struct Planned<'a, 'f> {
    pub simple: SimpleLoop<'a, 'f>,
    pub reading: Reading<'f>,
    pub blocked: Blocked,
}

pub fn write<'f>(function: &'f Function, planned: Planned<'_, 'f>) {
    let Planned { simple: SimpleLoop { region, l, latch, .. }, reading, ref blocked } = planned;
    let header = l.header();
    let mut values = reading.values;
    let preheader = function.isolate(l);
    for (id, scev) in reading.expressions {
        values.set(id, function.evolution().expand(scev, preheader.terminator()));
    }
    let phis: Vec<Instruction> = header.phis().collect();
    let builder = Builder::before(function, latch.terminator());
    let rest = Rest::copy(region, l, &phis);
    let mut writer = Writer { builder, blocked, values, next: rest.header };

    // `fallback` is where a short run or a failed guard goes, and `initial` what its phis get.
    let entry = writer.block(c"blocked.entry");
    let (fallback, from) = match blocked.warm_up {
        Some(iterations) => {
            (rest.header, warm_up(&writer, [preheader, header, latch, entry], iterations))
        }
        None => (header, preheader),
    };
    let initial: Vec<Value> = phis.iter().filter_map(|phi| phi.incoming_from(from)).collect();
    if blocked.warm_up.is_none() {
        preheader.redirect(header, entry);
        latch.take_loop_options(latch, &[DONE]);
    }
    let mut fallbacks = Vec::new();
    writer.builder.move_to_end(entry);
    for (operations, condition) in
        [(&blocked.entry, blocked.is_long), (&blocked.setup, blocked.is_safe)]
    {
        writer.operations(operations);
        if let Some(condition) = condition {
            fallbacks.push(writer.builder.block());
            let setup = writer.block(c"blocked.setup");
            writer.builder.branch(writer.value(condition), [setup, fallback], None);
            writer.builder.move_to_end(setup);
        }
    }

    let join = writer.body(latch);
    writer.operations(&blocked.join);
    let resume = |phi: &Instruction| {
        let found = blocked.resume.iter().find(|(id, _)| writer.values.get(*id) == **phi);
        writer.value(found.expect("every phi resumes").1)
    };
    let resume: Vec<Value> = phis.iter().map(resume).collect();
    for (phi, &value) in rest.phis.iter().zip(&resume) {
        phi.redirect_incoming(preheader, join, value);
    }
    for (place, &block) in fallbacks.iter().enumerate() {
        for ((phi, copy), &value) in phis.iter().zip(&rest.phis).zip(&initial) {
            match blocked.warm_up {
                Some(_) => copy.add_incoming(value, block),
                None if place == 0 => phi.redirect_incoming(preheader, block, value),
                None => phi.add_incoming(value, block),
            }
        }
    }

    if let Some(&count) = reading.problem.counts.first().filter(|_| blocked.warm_up.is_some()) {
        bypass_warm_up(&writer, count, [preheader, header], &rest);
    }

    writer.builder.move_to_end(join);
    let exit = latch.successors().find(|&block| block != header);
    let Some((is_done, exit)) = blocked.is_done.zip(exit) else {
        return writer.builder.jump(rest.header);
    };
    writer.builder.branch(writer.value(is_done), [exit, rest.header], None);
    for result in exit.phis() {
        let last = result.incoming_from(latch).expect("the latch leaves to it");
        let place = phis.iter().position(|phi| phi.incoming_from(latch) == Some(last));
        result.add_incoming(place.map_or(last, |place| resume[place]), join);
    }
}

/// The copy of the original that runs what the blocks leave.
struct Rest<'f> {
    header: Block<'f>,
    phis: Vec<Instruction<'f>>,
}

impl<'f> Rest<'f> {
    /// Copies the loop and joins the copy to its exits, but not yet to an entrance.
    fn copy(region: &Region<'f>, l: Loop<'f>, phis: &[Instruction<'f>]) -> Self {
        let mut results = Vec::new();
        for (place, &block) in region.blocks.iter().enumerate() {
            let exits = block.successors().filter(|&exit| !l.contains(exit));
            results.extend(
                exits
                    .flat_map(Block::phis)
                    .filter_map(|phi| Some((place, phi, phi.incoming_from(block)?))),
            );
        }
        let values: Vec<_> = results.iter().map(|result| result.2).collect();
        let (blocks, values) = Block::copy_all(&region.blocks, &values);
        for ((place, phi, _), value) in results.into_iter().zip(values) {
            phi.add_incoming(value, blocks[place]);
        }
        let latch = blocks[blocks.len() - 1];
        latch.take_loop_options(latch, &FINAL);
        Self { header: blocks[0], phis: blocks[0].phis().take(phis.len()).collect() }
    }
}

/// Makes the original leave for `entry` after so many iterations. Returns its new latch.
fn warm_up<'f>(
    writer: &Writer<'_, 'f>,
    [preheader, header, latch, entry]: [Block<'f>; 4],
    iterations: u32,
) -> Block<'f> {
    let builder = &writer.builder;
    let counting = builder.new_block(c"blocked.warm", entry);
    latch.redirect(header, counting);
    for phi in header.phis() {
        phi.redirect_incoming(latch, counting, phi.incoming_from(latch).expect("it is a latch"));
    }
    let word = Type::int(32);
    builder.move_before(header.instructions().next().expect("a block is not empty"));
    let left = builder.phi(builder.ty(word));
    builder.move_to_end(counting);
    builder.locate_at(latch.terminator());
    let fewer = builder.binary(Opcode::LLVMSub, *left, builder.int(word, 1));
    left.add_incoming(builder.int(word, iterations.into()), preheader);
    left.add_incoming(fewer, counting);
    let is_warm = builder.compare(Predicate::Equal, fewer, builder.int(word, 0));
    builder.branch(is_warm, [entry, header], None);
    counting.take_loop_options(latch, &FINAL);
    counting
}

/// Sends a loop that cannot run for long straight to the copy, which counts no iterations.
fn bypass_warm_up<'f>(
    writer: &Writer<'_, 'f>,
    count: Id,
    [preheader, header]: [Block<'f>; 2],
    rest: &Rest<'f>,
) {
    let builder = &writer.builder;
    let gate = builder.new_block(c"blocked.gate", header);
    preheader.redirect(header, gate);
    builder.move_to_end(gate);
    let count = builder.cast(
        Opcode::LLVMZExt,
        builder.freeze(writer.value(count)),
        builder.ty(Type::INDEX),
    );
    let enough = builder.int(Type::INDEX, 2 * i64::from(writer.blocked.least_trips));
    builder.branch(builder.compare(Predicate::AtLeast, count, enough), [header, rest.header], None);
    // The warm-up's counter is the first phi, and has no copy.
    let copies = [None].into_iter().chain(rest.phis.iter().map(Some));
    for (phi, copy) in header.phis().zip(copies) {
        let initial = phi.incoming_from(preheader).expect("it is the preheader");
        phi.redirect_incoming(preheader, gate, initial);
        copy.inspect(|copy| copy.add_incoming(initial, gate));
    }
}

struct Writer<'a, 'f> {
    builder: Builder<'f>,
    blocked: &'a Blocked,
    values: Values<'f>,
    /// The block that new blocks are laid out before.
    next: Block<'f>,
}

impl<'f> Writer<'_, 'f> {
    fn block(&self, name: &std::ffi::CStr) -> Block<'f> {
        self.builder.new_block(name, self.next)
    }

    fn value(&self, id: Id) -> Value<'f> {
        write::operand(&self.builder, &self.blocked.graph, &self.values, id)
    }

    fn operations(&mut self, operations: &[Id]) {
        for &id in operations {
            write::node(&self.builder, &self.blocked.graph, &mut self.values, id);
        }
    }

    /// Branches to the first block to stay in the loop, or to the second.
    fn leave_if(&self, exit: Id, mut targets: [Block<'f>; 2]) {
        let (node, mut odds) = (&self.blocked.graph[exit], [USUALLY, 1]);
        if node.op == Op::LeaveIf(true) {
            targets.reverse();
            odds.reverse();
        }
        self.builder.branch(self.value(node.operands[0]), targets, Some(odds));
    }

    /// Writes the loop of blocks, and goes on in the block that it leaves to, which it returns.
    fn body(&mut self, original_latch: Block<'f>) -> Block<'f> {
        let (graph, setup) = (&self.blocked.graph, self.builder.block());
        let (header, join) = (self.block(c"blocked.body"), self.block(c"blocked.join"));
        self.builder.jump(header);
        self.builder.move_to_end(header);
        let mut phis = Vec::new();
        let mut early_exits = Vec::new();
        let (count_exit, operations) = match self.blocked.body.split_last() {
            Some((&last, others)) if self.blocked.is_long.is_some() => (Some(last), others),
            _ => (None, &self.blocked.body[..]),
        };
        for &id in operations {
            match graph[id].op {
                Op::Phi => {
                    let initial = self.value(graph[id].operands[0]);
                    let phi = self.builder.phi(initial.ty());
                    phi.add_incoming(initial, setup);
                    self.values.set(id, *phi);
                    phis.push((id, phi));
                }
                Op::LeaveIf(_) => {
                    let stay = self.builder.new_block(c"blocked.body", join);
                    early_exits.push(self.builder.block());
                    self.leave_if(id, [stay, join]);
                    self.builder.move_to_end(stay);
                }
                _ => self.operations(&[id]),
            }
        }
        let latch = self.builder.block();
        match count_exit {
            Some(id) => self.leave_if(id, [header, join]),
            None => self.builder.jump(header),
        }
        latch.copy_loop_options(original_latch, &FINAL);

        self.builder.move_to_end(join);
        let nexts: Vec<_> = phis.iter().map(|(id, _)| self.value(graph.feeds[id].from)).collect();
        for ((id, phi), next) in phis.into_iter().zip(nexts) {
            phi.add_incoming(next, latch);
            let last = self.builder.phi(phi.ty());
            early_exits.iter().for_each(|&block| last.add_incoming(*phi, block));
            count_exit.inspect(|_| last.add_incoming(next, latch));
            self.values.set(id, *last);
        }
        join
    }
}
