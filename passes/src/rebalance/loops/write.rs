//! Writes a blocked loop ahead of the original.
//!
//! ```text
//!   counted:  entry -> setup -> body -> join -> rest, a copy of the original -> exits
//!               |        '-----------------------^                               ^
//!               '------------> original -----------------------------------------'
//!
//!   with an early exit:  gate -> original, for a while -> entry -> setup -> body -> join -> rest
//!                         '-----------------------------------------------------------------^
//! ```
//!
//! The original keeps its start values, its trip count and its one way in, so that a short run gets
//! the code that it would have had, after one more test.

use super::{DONE, TAIL};
use crate::ir::{Block, Builder, Function, Instruction, Opcode, Value};
use crate::plan::blocking::Blocked;
use crate::plan::{Id, Op, Predicate, Type};
use crate::read::problem::{Reading, SimpleLoop};
use crate::read::region::Values;
use crate::rebalance::write;

/// The new loops are as wide and as long as they should be.
const FINAL: [&str; 2] = [DONE, "llvm.loop.unroll.disable"];
/// How much likelier a branch's usual side is taken to be.
const USUALLY: u32 = 64;
/// The odds of a long and of a short run. Only the short one would notice a taken branch.
const SHORT_FIRST: [u32; 2] = [2, 3];

pub struct Planned<'a, 'f> {
    pub simple: SimpleLoop<'a, 'f>,
    pub reading: Reading<'f>,
    pub blocked: Blocked,
}

pub fn write<'f>(function: &'f Function, planned: Planned<'_, 'f>) {
    let Planned { simple, reading, ref blocked } = planned;
    let SimpleLoop { l, latch, .. } = simple;
    let header = l.header();
    let mut values = reading.values;
    let preheader = function.isolate(l);
    for (id, scev) in reading.expressions {
        values.set(id, function.evolution().expand(scev, preheader.terminator()));
    }
    let phis: Vec<Instruction> = header.phis().collect();
    let builder = Builder::before(function, latch.terminator());
    let tail = blocked.least_tail.map(|_| TAIL);
    let rest = Rest::copy(&builder, simple, preheader, &[&FINAL, tail.as_slice()].concat());
    let mut writer = Writer { builder, blocked, values, next: rest.entrance };

    enter(&mut writer, [preheader, header, latch], &phis, &rest);
    let join = writer.body(latch);
    writer.operations(&blocked.join);
    let resume = |phi: &Instruction| {
        let found = blocked.resume.iter().find(|(id, _)| writer.values.get(*id) == **phi);
        writer.value(found.expect("every phi resumes").1)
    };
    let resume: Vec<Value> = phis.iter().map(resume).collect();
    rest.start_from(join, &resume);
    leave(&writer, [header, latch], &phis, &resume, &rest);
    if let Some(&count) = reading.problem.counts.first().filter(|_| blocked.warm_up.is_some()) {
        bypass_warm_up(&writer, count, [preheader, header], &rest);
    }
}

/// Writes the tests and the set-up that lead to the blocks.
fn enter<'f>(
    writer: &mut Writer<'_, 'f>,
    [preheader, header, latch]: [Block<'f>; 3],
    phis: &[Instruction<'f>],
    rest: &Rest<'f>,
) {
    let blocked = writer.blocked;
    let entry = writer.block(c"blocked.entry");
    let from = match blocked.warm_up {
        Some(iterations) => warm_up(writer, [preheader, header, latch, entry], iterations),
        None => preheader,
    };
    let initial: Vec<Value> = phis.iter().filter_map(|phi| phi.incoming_from(from)).collect();
    writer.builder.move_to_end(entry);
    writer.operations(&blocked.entry);
    let mut is_long = blocked.is_long.map(|id| writer.value(id));
    if blocked.warm_up.is_none() {
        preheader.redirect(header, entry);
        latch.take_loop_options(latch, &[DONE]);
        let tail = blocked.available.zip(blocked.least_tail);
        let gains = tail.map(|(count, least)| writer.is_at_least(writer.value(count), least));
        let short = writer.go_on_if(
            gains.or_else(|| is_long.take()).expect("it is counted"),
            header,
            Some(SHORT_FIRST),
        );
        for (phi, &value) in phis.iter().zip(&initial) {
            phi.redirect_incoming(preheader, short, value);
        }
    }
    let fail_unless = |writer: &Writer<'_, 'f>, condition: Option<Value<'f>>| {
        condition
            .inspect(|&it| rest.start_from(writer.go_on_if(it, rest.entrance, None), &initial));
    };
    fail_unless(writer, is_long);
    writer.operations(&blocked.setup);
    fail_unless(writer, blocked.is_safe.map(|id| writer.value(id)));
}

/// Ends the join: on to the copy or, if nothing is left, out of the loop.
fn leave<'f>(
    writer: &Writer<'_, 'f>,
    [header, latch]: [Block<'f>; 2],
    phis: &[Instruction<'f>],
    resume: &[Value<'f>],
    rest: &Rest<'f>,
) {
    let join = writer.builder.block();
    let exit = latch.successors().find(|&block| block != header);
    let Some((is_done, exit)) = writer.blocked.is_done.zip(exit) else {
        return writer.builder.jump(rest.entrance);
    };
    writer.builder.branch(writer.value(is_done), [exit, rest.entrance], None);
    for result in exit.phis() {
        let last = result.incoming_from(latch).expect("the latch leaves to it");
        let place = phis.iter().position(|phi| phi.incoming_from(latch) == Some(last));
        result.add_incoming(place.map_or(last, |place| resume[place]), join);
    }
}

/// The way into the copy of the original that runs what the blocks leave.
struct Rest<'f> {
    entrance: Block<'f>,
    /// What each of the original's phis starts from.
    phis: Vec<Instruction<'f>>,
}

impl<'f> Rest<'f> {
    /// Copies the loop and joins the copy to its exits. Nothing leads to its entrance yet.
    fn copy(
        builder: &Builder<'f>,
        simple: SimpleLoop<'_, 'f>,
        preheader: Block<'f>,
        options: &[&str],
    ) -> Self {
        let SimpleLoop { region, l, .. } = simple;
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
        let (header, latch) = (blocks[0], blocks[blocks.len() - 1]);
        latch.take_loop_options(latch, options);
        let entrance = builder.new_block(c"blocked.rest", header);
        builder.move_to_end(entrance);
        let start = |copy: Instruction<'f>| {
            let start = builder.phi(copy.ty());
            copy.redirect_incoming(preheader, entrance, *start);
            start
        };
        let phis = header.phis().map(start).collect();
        builder.jump(header);
        Self { entrance, phis }
    }

    /// Gives the phis their values for when `block` leads here.
    fn start_from(&self, block: Block<'f>, values: &[Value<'f>]) {
        self.phis.iter().zip(values).for_each(|(phi, &value)| phi.add_incoming(value, block));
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
    let is_long =
        writer.is_at_least(builder.freeze(writer.value(count)), 2 * writer.blocked.least_trips);
    builder.branch(is_long, [header, rest.entrance], None);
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

    fn is_at_least(&self, count: Value<'f>, least: u32) -> Value<'f> {
        let builder = &self.builder;
        let count = builder.cast(Opcode::LLVMZExt, count, builder.ty(Type::INDEX));
        builder.compare(Predicate::AtLeast, count, builder.int(Type::INDEX, least.into()))
    }

    /// Goes on in a new block if `condition` holds. Returns the block that otherwise leaves.
    fn go_on_if(
        &self,
        condition: Value<'f>,
        otherwise: Block<'f>,
        odds: Option<[u32; 2]>,
    ) -> Block<'f> {
        let (testing, next) = (self.builder.block(), self.block(c"blocked.setup"));
        self.builder.branch(condition, [next, otherwise], odds);
        self.builder.move_to_end(next);
        testing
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
                    // Until the latch is there, LLVM must not take the first value for the only one.
                    phi.add_incoming(self.builder.poison(initial.ty()), header);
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
            phi.redirect_incoming(header, latch, next);
            let last = self.builder.phi(phi.ty());
            early_exits.iter().for_each(|&block| last.add_incoming(*phi, block));
            count_exit.inspect(|_| last.add_incoming(next, latch));
            self.values.set(id, *last);
        }
        join
    }
}
