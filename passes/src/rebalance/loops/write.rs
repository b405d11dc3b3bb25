//! Writes a blocked loop ahead of the original.
//!
//! ```text
//!   entry -> setup -> body -> join -> rest, a copy of the original -> exits
//!     '--------'-> original ------------------------------------------^
//!
//!   with a warm-up:  gate -> original, for a while -> entry -> setup -> body -> join -> rest
//!                     '---------------------------------'--------'-----------------------^
//! ```
//!
//! The original keeps its start values, its trip count and its one way in, so that a short run, or
//! one that fails a guard, gets the code that it would have had.

use super::anchor::Entrance;
use super::odds::Odds;
use super::rest::Rest;
use super::{DONE, TAIL};
use crate::ir::{Block, Builder, Function, Instruction, Opcode, Value};
use crate::plan::blocking::Blocked;
use crate::plan::{Id, Op, Predicate, Type};
use crate::read::problem::{Reading, SimpleLoop};
use crate::read::region::Values;
use crate::rebalance::{selects, write};

/// The new loops are as wide and as long as they should be.
const FINAL: [&str; 2] = [DONE, "llvm.loop.unroll.disable"];

pub struct Planned<'a, 'f> {
    pub simple: SimpleLoop<'a, 'f>,
    pub reading: Reading<'f>,
    pub blocked: Blocked,
}

/// Returns the ways into the original, if there are several.
pub fn write<'f>(function: &'f Function, planned: Planned<'_, 'f>) -> Option<Entrance<'f>> {
    let Planned { simple, reading, ref blocked } = planned;
    let Reading { problem, mut values, expressions } = reading;
    let SimpleLoop { region, l, latch, .. } = simple;
    let header = l.header();
    let preheader = function.isolate(l);
    for (id, scev) in expressions {
        values.set(id, function.evolution().expand(scev, preheader.terminator()));
    }
    let phis: Vec<Instruction> = header.phis().collect();
    let nexts: Vec<Value> = phis.iter().filter_map(|phi| phi.incoming_from(latch)).collect();
    let exit = latch.successors().find(|&block| block != header);
    let is_probe = |it: &Instruction| it.intrinsic().is_some_and(|name| name == "pseudoprobe");
    let probes: Vec<_> = region.instructions().filter(is_probe).collect();

    let builder = Builder::before(function, latch.terminator());
    let odds = Odds::new(blocked, problem.profiled_trips);
    let tail = blocked.least_tail.map(|_| TAIL);
    let rest = Rest::copy(&builder, simple, preheader, &[&FINAL, tail.as_slice()].concat());
    odds.set_left_over(rest.header, rest.latch);
    let mut writer = Writer { builder, blocked, odds, values, next: rest.entrance };

    let afresh = if let Some(iterations) = blocked.warm_up {
        for (&phi, &next) in problem.graph.phis().iter().zip(&nexts) {
            writer.values.set(blocked.graph[phi].operands[0], next);
        }
        let entry = warm_up(&writer, [preheader, header, latch], iterations);
        enter_warm(&mut writer, entry, &nexts, &rest);
        None
    } else {
        Some(enter(&mut writer, [preheader, header, latch], &phis, &rest))
    };
    writer.body(latch, &probes);
    writer.operations(&blocked.join);
    if let Some((has_begun, original)) = blocked.has_begun.zip(afresh) {
        writer.go_on_if(writer.value(has_begun), original, odds.safe());
    }
    let join = writer.builder.block();
    let resume = |phi: &Id| {
        writer.value(blocked.resume.iter().find(|it| it.0 == *phi).expect("every phi resumes").1)
    };
    let resume: Vec<Value> = problem.graph.phis().iter().map(resume).collect();
    rest.start_from(join, &resume);
    match blocked.is_done.zip(exit) {
        Some((is_done, exit)) => {
            writer.builder.branch(writer.value(is_done), [exit, rest.entrance], None);
            for result in exit.phis() {
                let last = result.incoming_from(latch).expect("the latch leaves to it");
                let place = nexts.iter().position(|&next| next == last);
                result.add_incoming(place.map_or(last, |place| resume[place]), join);
            }
        }
        None => writer.builder.jump(rest.entrance),
    }
    if let Some(&count) = problem.counts.first().filter(|_| blocked.warm_up.is_some()) {
        // An early exit may end the run well short of its bound.
        let least = blocked.least_trips * if problem.exits.is_empty() { 1 } else { 2 };
        bypass_warm_up(&writer, count, least, [preheader, header], &rest);
    }
    let has_others = blocked.is_safe.is_some() || blocked.has_begun.is_some();
    let count =
        problem.counts.first().filter(|_| problem.leaves_at_end).map(|&id| writer.value(id));
    afresh.filter(|_| has_others).map(|meeting| Entrance { meeting, header, latch, count })
}

/// Writes the tests and the set-up that lead to the blocks, ahead of the original. Returns the
/// block that starts the original.
fn enter<'f>(
    writer: &mut Writer<'_, 'f>,
    [preheader, header, latch]: [Block<'f>; 3],
    phis: &[Instruction<'f>],
    rest: &Rest<'f>,
) -> Block<'f> {
    let (blocked, odds) = (writer.blocked, writer.odds);
    let original = writer.builder.new_block(c"blocked.original", header);
    writer.builder.move_to_end(original);
    writer.builder.jump(header);
    let initial: Vec<Value> = phis.iter().filter_map(|phi| phi.incoming_from(preheader)).collect();
    for (phi, &value) in phis.iter().zip(&initial) {
        phi.redirect_incoming(preheader, original, value);
    }
    latch.take_loop_options(latch, &[DONE]);
    odds.set_short(header, latch);

    let entry = writer.block(c"blocked.entry");
    preheader.redirect(header, entry);
    writer.builder.move_to_end(entry);
    writer.operations(&blocked.entry);
    let is_long = writer.value(blocked.is_long.expect("it is counted"));
    let shortcut = blocked.least_tail.filter(|&least| least < blocked.least_trips);
    if let Some((count, least)) = blocked.available.zip(shortcut) {
        let suits_tail = writer.is_at_least(writer.value(count), least);
        writer.go_on_if(suits_tail, original, Some(odds.long()));
        rest.start_from(writer.go_on_if(is_long, rest.entrance, odds.safe()), &initial);
    } else {
        writer.go_on_if(is_long, original, Some(odds.long()));
    }
    writer.operations(&blocked.setup);
    blocked.is_safe.inspect(|&id| _ = writer.go_on_if(writer.value(id), original, odds.safe()));
    original
}

/// Writes the tests and the set-up that lead to the blocks, from the `state` that a warm-up left.
fn enter_warm<'f>(
    writer: &mut Writer<'_, 'f>,
    entry: Block<'f>,
    state: &[Value<'f>],
    rest: &Rest<'f>,
) {
    let blocked = writer.blocked;
    writer.builder.move_to_end(entry);
    for (section, test) in [(&blocked.entry, blocked.is_long), (&blocked.setup, blocked.is_safe)] {
        writer.operations(section);
        if let Some(test) = test {
            let testing = writer.go_on_if(writer.value(test), rest.entrance, writer.odds.safe());
            rest.start_from(testing, state);
        }
    }
}

/// Makes the original leave after so many iterations, for a new block, which it returns.
fn warm_up<'f>(
    writer: &Writer<'_, 'f>,
    [preheader, header, latch]: [Block<'f>; 3],
    iterations: u32,
) -> Block<'f> {
    let (builder, entry) = (&writer.builder, writer.block(c"blocked.entry"));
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
    let odds = writer.odds.still_warming(iterations).map(|[stays, leaves]| [leaves, stays]);
    builder.branch(is_warm, [entry, header], odds);
    counting.take_loop_options(latch, &FINAL);
    entry
}

/// Sends a loop whose `count` is below `least` straight to the copy, which counts no iterations.
fn bypass_warm_up<'f>(
    writer: &Writer<'_, 'f>,
    count: Id,
    least: u32,
    [preheader, header]: [Block<'f>; 2],
    rest: &Rest<'f>,
) {
    let builder = &writer.builder;
    let gate = builder.new_block(c"blocked.gate", header);
    preheader.redirect(header, gate);
    builder.move_to_end(gate);
    let is_long = writer.is_at_least(builder.freeze(writer.value(count)), least);
    builder.branch(is_long, [header, rest.entrance], writer.odds.safe());
    let mut initial = Vec::new();
    for phi in header.phis() {
        initial.push(phi.incoming_from(preheader).expect("it is the preheader"));
        phi.redirect_incoming(preheader, gate, initial[initial.len() - 1]);
    }
    // The warm-up's counter is the first phi, and has no copy.
    rest.start_from(gate, &initial[1..]);
}

struct Writer<'a, 'f> {
    builder: Builder<'f>,
    blocked: &'a Blocked,
    odds: Odds,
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
    fn leave_if(&self, exit: Id, mut targets: [Block<'f>; 2], mut odds: [u32; 2]) {
        let node = &self.blocked.graph[exit];
        if node.op == Op::LeaveIf(true) {
            targets.reverse();
            odds.reverse();
        }
        self.builder.branch(self.value(node.operands[0]), targets, Some(odds));
    }

    /// Writes the loop of blocks, and goes on in the block that it leaves to.
    fn body(&mut self, original_latch: Block<'f>, probes: &[Instruction<'f>]) {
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
                    // Until the latch is there, LLVM must not take the first value for the only
                    // one.
                    phi.add_incoming(self.builder.poison(initial.ty()), header);
                    self.values.set(id, *phi);
                    phis.push((id, phi));
                }
                op @ (Op::LeaveIf(_) | Op::GiveUpUnless) => {
                    let odds = if op == Op::GiveUpUnless {
                        self.odds.no_overflow()
                    } else {
                        self.odds.no_exit()
                    };
                    let stay = self.builder.new_block(c"blocked.body", join);
                    early_exits.push(self.builder.block());
                    self.leave_if(id, [stay, join], odds);
                    self.builder.move_to_end(stay);
                }
                _ => self.operations(&[id]),
            }
        }
        // A profiler that counts by probes must see every iteration.
        let iterations = self.blocked.shape.iterations;
        for &probe in (0..iterations).flat_map(|_| probes) {
            self.builder.copy(probe, probe.ty(), &Vec::from_iter(probe.operands()));
        }
        let latch = self.builder.block();
        match count_exit {
            Some(id) => self.leave_if(id, [header, join], self.odds.another_block()),
            None => self.builder.jump(header),
        }
        latch.copy_loop_options(original_latch, &FINAL);
        let blocks = [&early_exits[..], &[latch]].concat();
        blocks.iter().for_each(|block| block.multiply_samples(iterations));
        selects::protect(&blocks);

        self.builder.move_to_end(join);
        let nexts: Vec<_> = phis.iter().map(|(id, _)| self.value(graph.feeds[id].from)).collect();
        for ((id, phi), next) in phis.into_iter().zip(nexts) {
            phi.redirect_incoming(header, latch, next);
            let last = self.builder.phi(phi.ty());
            early_exits.iter().for_each(|&block| last.add_incoming(*phi, block));
            count_exit.inspect(|_| last.add_incoming(next, latch));
            self.values.set(id, *last);
        }
    }
}
