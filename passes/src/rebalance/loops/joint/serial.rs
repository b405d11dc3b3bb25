//! Copies a nest, less what its lanes have done.
//!
//! Of a loop that they have finished, the copy does only the last iteration, with the data from the
//! buffer. That leaves its stores to cells. It enters an unfinished loop where they stopped.

use std::iter::zip;

use rustc_hash::FxHashMap;

use super::Plan;
use super::write::SETTLED;
use crate::ir::{BasicBlock, Builder, Function, Instruction, Opcode, Scev, Value};
use crate::plan::strategies::joint::buffer::{self, Slot};
use crate::plan::{Id, Predicate, Type};
use crate::read::classify;
use crate::read::nest::Nest;
use crate::read::trace::JointLoop;
use crate::rebalance::loops::copy::Copies;
use crate::rebalance::round::DONE;
use crate::rebalance::selects;

/// What the copy needs of the analyses, which the first new block outdates.
pub(super) struct Serial<'a, 'f> {
    nest: &'a Nest<'f>,
    plan: &'a Plan<'f>,
    /// The header comes first.
    blocks: Vec<BasicBlock<'f>>,
    /// The block that enters each loop of the nest, if one does, and its latch.
    ends: FxHashMap<BasicBlock<'f>, [Option<BasicBlock<'f>>; 2]>,
    /// The blocks of the loops that the lanes finish.
    finished: Vec<BasicBlock<'f>>,
    steps: FxHashMap<Instruction<'f>, Value<'f>>,
}

/// The group that the copy runs.
pub(super) struct Lane<'a, 'f> {
    pub buffer: Value<'f>,
    pub lanes: Value<'f>,
    /// The address of the flag that a watched store sets.
    pub spoiled: Option<Value<'f>>,
    /// The outer loop's phis in the first lane.
    pub state: &'a [Value<'f>],
}

struct Copy<'a, 'f> {
    serial: &'a Serial<'a, 'f>,
    builder: &'a Builder<'f>,
    copies: Copies<'f>,
    buffer: Value<'f>,
    lane: Value<'f>,
    /// Where the buffer is read: ahead of the iteration.
    top: Instruction<'f>,
}

impl<'a, 'f> Serial<'a, 'f> {
    /// The nest and its joint loops have been isolated.
    pub fn new(
        function: &'f Function,
        nest: &'a Nest<'f>,
        plan: &'a Plan<'f>,
        expand: impl Fn(Scev<'f>) -> Value<'f>,
    ) -> Self {
        let inductions = plan.sources.loops.iter().flat_map(|it| &it.inductions);
        let steps = inductions.map(|&(phi, step)| (phi, expand(step))).collect();
        let blocks = Vec::from_iter(
            function.reverse_postorder().into_iter().filter(|&it| nest.l.contains(it)),
        );
        let count = plan.candidate.trace.unfinished().unwrap_or(plan.sources.loops.len());
        let is_finished =
            |block: &BasicBlock| plan.sources.loops[..count].iter().any(|it| it.l.contains(*block));
        let finished = blocks.iter().copied().filter(is_finished).collect();
        let ends = nest.loops().map(|l| (l.header(), [l.entering(), l.latch()])).collect();
        Self { nest, plan, blocks, ends, finished, steps }
    }

    /// Writes the loop over a group's lanes, ahead of `next`, and goes on where it runs out of them.
    /// Returns the outer loop's phis for the iteration after.
    pub fn write(
        &self,
        builder: &Builder<'f>,
        Lane { buffer, lanes, spoiled, state }: Lane<'_, 'f>,
        next: BasicBlock<'f>,
    ) -> Vec<Value<'f>> {
        let (header, entering) = (self.nest.l.header(), builder.block());
        let latch = self.ends[&header][1].expect("it has a route");
        let mut copies = Copies::default();
        copies.duplicate(builder, &self.blocks, ".lane", |name| builder.new_block(name, next));
        let [top, again, after] =
            [c"joint.lane", c"joint.again", c"joint.next"].map(|it| builder.new_block(it, next));
        builder.move_to_end(entering);
        builder.jump(top);

        // The outer loop's phis move to a block that reads the buffer.
        builder.move_to_end(top);
        let zero = builder.int(Type::INDEX, 0);
        let phis = Vec::from_iter([zero].iter().chain(state).map(|it| builder.phi(it.ty())));
        builder.jump(copies.block(header));
        let copy =
            Copy { serial: self, builder, copies, buffer, lane: *phis[0], top: top.terminator() };
        // Nothing may come to use a value once it has been replaced.
        copy.join_exits();
        let old = Vec::from_iter(copy.copies.block(header).phis());
        builder.move_to_end(again);
        let next_of = |phi: &Instruction<'f>| {
            let (passed, latch) = (builder.phi(phi.ty()), copy.copies.block(latch));
            passed.add_incoming(phi.incoming_from(latch).expect("it is the latch"), latch);
            *passed
        };
        let passed = Vec::from_iter(old.iter().map(next_of));
        zip(old, &phis[1..]).for_each(|(old, new)| copy.replace(old, **new));
        copy.copies.block(latch).redirect(copy.copies.block(header), again);
        copy.copies.block(latch).terminator().drop_metadata("llvm.loop");
        let lane = builder.binary(Opcode::LLVMAdd, copy.lane, builder.int(Type::INDEX, 1));
        let mut is_over = builder.compare(Predicate::Equal, lane, lanes);
        if let Some(flag) = spoiled {
            let is_spoiled = builder.compare(
                Predicate::AT_LEAST,
                builder.load(zero.ty(), flag),
                builder.int(Type::INDEX, 1),
            );
            is_over = builder.binary(Opcode::LLVMOr, is_over, is_spoiled);
        }
        builder.branch(
            is_over,
            [after, top],
            Some([1, self.plan.choice.requests[0].layout.iterations]),
        );
        again.copy_loop_options(again, &SETTLED);
        for (phi, (&start, &next)) in
            zip(&phis, zip([zero].iter().chain(state), [lane].iter().chain(&passed)))
        {
            phi.add_incoming(start, entering);
            phi.add_incoming(next, again);
        }

        copy.take_results();
        selects::protect(&Vec::from_iter(
            self.nest.own.blocks.iter().map(|&it| copy.copies.block(it)),
        ));
        spoiled.inspect(|&flag| copy.watch(flag));
        builder.move_to_end(after);
        passed
    }
}

impl<'f> Copy<'_, 'f> {
    fn of(&self, original: Instruction<'f>) -> Instruction<'f> {
        self.copies.of(*original).and_then(Value::as_instruction).expect("it was copied")
    }

    fn replace(&self, old: Instruction<'f>, new: Value<'f>) {
        old.replace_with(new);
        self.builder.function().retire(old);
    }

    /// Leads the copy's exits to the original's, but for those that the lanes have passed.
    fn join_exits(&self) {
        let Serial { nest, blocks, finished, .. } = self.serial;
        for &from in blocks.iter().filter(|it| !finished.contains(it)) {
            for phi in
                from.successors().filter(|&to| !nest.l.contains(to)).flat_map(BasicBlock::phis)
            {
                let value = phi.incoming_from(from).expect("the edge leads there");
                phi.add_incoming(
                    if nest.defines(value) {
                        self.copies.of(value).expect("it was copied")
                    } else {
                        value
                    },
                    self.copies.block(from),
                );
            }
        }
    }

    fn take_results(&self) {
        let Serial { nest, plan, ends, finished, .. } = self.serial;
        let (builder, unfinished) = (self.builder, plan.candidate.trace.unfinished());
        builder.move_before(self.top);
        for &(instruction, id) in &plan.sources.results {
            self.replace(self.of(instruction), self.fetch(id, *instruction));
        }
        for l in nest.loops().skip(1) {
            let place = plan.sources.loops.iter().position(|it| it.l == l);
            let latch = ends[&l.header()][1].map(|it| self.copies.block(it));
            latch.inspect(|&it| {
                it.take_loop_options(it, if place.is_some() { &SETTLED } else { &[DONE] })
            });
            place.inspect(|&place| self.enter(place, unfinished == Some(place)));
        }
        for &block in finished {
            let is_done = |it: &Instruction<'f>| {
                classify::is_hint(*it)
                    || it.opcode() == Opcode::LLVMStore && plan.sources.joint.contains(it)
            };
            let copied = block
                .instructions()
                .filter(is_done)
                .filter_map(|it| self.copies.of(*it)?.as_instruction().filter(|&copy| copy != it));
            copied.for_each(|it| builder.function().erase(it));
            self.straighten(block);
        }
    }

    /// What the lanes left for this one, as a value of the type of `like`.
    fn fetch(&self, id: Id, like: Value<'f>) -> Value<'f> {
        let (builder, plan) = (self.builder, self.serial.plan);
        let (ty, offset) =
            (plan.candidate.trace.graph()[id].ty, plan.choice.joint.buffer.offset(Slot::Lanes(id)));
        let [stride, offset] = [buffer::stride(ty), offset.expect("it is an output")]
            .map(|it| builder.int(Type::INDEX, it));
        let place = builder.offset(
            builder.offset(self.buffer, offset),
            builder.binary(Opcode::LLVMMul, self.lane, stride),
        );
        match buffer::stored(ty) {
            stored if stored == ty => builder.load(like.ty(), place),
            stored => {
                builder.cast(Opcode::LLVMTrunc, builder.load(builder.ty(stored), place), like.ty())
            }
        }
    }

    fn word(&self, slot: Slot) -> Option<Value<'f>> {
        let offset =
            self.builder.int(Type::INDEX, self.serial.plan.choice.joint.buffer.offset(slot)?);
        Some(self.builder.load(offset.ty(), self.builder.offset(self.buffer, offset)))
    }

    /// Has a joint loop start at the iteration that the lanes name.
    fn enter(&self, place: usize, is_unfinished: bool) {
        let (builder, plan) = (self.builder, self.serial.plan);
        let JointLoop { l, inductions, state, cells } = &plan.sources.loops[place];
        let entering =
            self.copies.block(self.serial.ends[&l.header()][0].expect("it has been isolated"));
        builder.move_before(entering.terminator());
        let entry = self.word(Slot::Entry(place));
        let start_at = |phi: Instruction<'f>, start: &dyn Fn(Value<'f>) -> Value<'f>| {
            let phi = self.of(phi);
            let value = start(phi.incoming_from(entering).expect("it enters there"));
            if is_unfinished {
                phi.redirect_incoming(entering, entering, value)
            } else {
                self.replace(phi, value)
            }
        };
        for &(phi, _) in inductions {
            let step = self.serial.steps[&phi];
            let count = builder.cast(
                Opcode::LLVMTrunc,
                entry.expect("a loop with inductions has a count"),
                step.ty(),
            );
            let distance = builder.binary(Opcode::LLVMMul, count, step);
            start_at(phi, &|first| match first.ty().describe().is_int() {
                true => builder.binary(Opcode::LLVMAdd, first, distance),
                false => builder.offset(first, distance),
            });
        }
        for &(phi, id) in state {
            start_at(phi, &|first| match entry {
                _ if !is_unfinished => first,
                Some(entry) if plan.candidate.trace.may_pass => {
                    let is_unaided =
                        builder.compare(Predicate::Equal, entry, builder.int(Type::INDEX, 0));
                    builder.select(is_unaided, first, self.fetch(id, first))
                }
                _ => self.fetch(id, first),
            });
        }
        for &(store, id) in cells.iter().filter(|_| is_unfinished) {
            let copy = builder.duplicate(self.of(store));
            builder.move_before(copy);
            copy.set_operand(0, self.fetch(id, store.operand(0)));
        }
    }

    /// Makes a block of a finished loop go on as it does in the last iteration.
    fn straighten(&self, block: BasicBlock<'f>) {
        let Serial { nest, ends, .. } = self.serial;
        let is_latch_of = |to: &BasicBlock<'f>| ends.get(to).is_some_and(|it| it[1] == Some(block));
        let ways = Vec::from_iter(
            block.successors().filter(|to| nest.l.contains(*to) && !is_latch_of(to)),
        );
        if let ([way], 2) = (&ways[..], block.successors().len()) {
            self.builder.function().erase(self.copies.block(block).terminator());
            self.builder.move_to_end(self.copies.block(block));
            self.builder.jump(self.copies.block(*way));
        }
    }

    /// Sets `flag` wherever a watched store hits what the lanes have read.
    fn watch(&self, flag: Value<'f>) {
        let (builder, plan) = (self.builder, self.serial.plan);
        for (place, &(store, _)) in plan.candidate.facts.watches.iter().enumerate() {
            let store = self.of(plan.sources.accesses[store]);
            builder.move_before(store);
            let [start, length] = [Slot::WatchStart(place), Slot::WatchLength(place)]
                .map(|it| self.word(it).expect("it is watched"));
            let address = builder.cast(Opcode::LLVMPtrToInt, store.pointer(), start.ty());
            let misses = builder.compare(
                Predicate::AT_LEAST,
                builder.binary(Opcode::LLVMSub, address, start),
                length,
            );
            let hits = builder.binary(Opcode::LLVMXor, misses, builder.int(Type::BOOL, 1));
            builder.move_before(builder.detour(hits, store).terminator());
            builder.store(builder.int(Type::INDEX, 1), flag);
        }
    }
}
