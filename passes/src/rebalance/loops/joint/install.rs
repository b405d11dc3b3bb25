//! Puts the loop over groups ahead of a nest.
//!
//! ```text
//! preheader -> gate ---------------------.-> original
//!               '-> group -> routine ----'
//!                     ^        '-> serial copy -> the original's exits
//!                     '---------------'
//! ```

use std::ffi::CStr;
use std::iter::zip;

use super::serial::{Lane, Serial};
use super::{Plan, write};
use crate::ir::{BasicBlock, Builder, Instruction, Opcode, Value};
use crate::plan::choice::situation::Processor;
use crate::plan::strategies::joint::buffer::Slot;
use crate::plan::{Predicate, Type};
use crate::read::nest::Nest;
use crate::read::region::Values;
use crate::rebalance::loops::dispatch;
use crate::rebalance::loops::odds::Odds;
use crate::rebalance::loops::planner::Planner;
use crate::rebalance::loops::signature::new_helper;
use crate::rebalance::round::DONE;

struct Installer<'a, 'f> {
    planner: &'a Planner<'a, 'f>,
    plan: &'a Plan<'f>,
    builder: Builder<'f>,
    values: Values<'f>,
    /// The original's phis.
    phis: Vec<Instruction<'f>>,
    /// The block that enters the original, and its phis, which give those their first values.
    original: BasicBlock<'f>,
    resumed: Vec<Instruction<'f>>,
}

pub(super) fn install<'f>(planner: &Planner<'_, 'f>, nest: &Nest<'f>, mut plan: Plan<'f>) {
    if !plan.candidate.facts.watches.is_empty() {
        plan.choice.joint.buffer.reserve(Slot::Spoiled, Type::INDEX);
    }
    let (function, header) = (planner.function, nest.l.header());
    let latch = nest.l.latch().expect("it has a route");
    plan.sources.loops.iter().for_each(|it| _ = function.isolate(it.l));
    let preheader = function.isolate(nest.l);
    let expand = |scev| function.evolution().expand(scev, preheader.terminator());
    let mut values = plan.sources.values.clone();
    plan.sources.expressions.iter().for_each(|&(id, scev)| values.set(id, expand(scev)));
    let serial = Serial::new(function, nest, &plan, expand);
    let odds = Odds::new(function.profiled_trips(nest.l));
    latch.take_loop_options(latch, &[DONE]);

    let (starts, phis) = (nest.state_from(preheader), Vec::from_iter(header.phis()));
    let builder = Builder::before(function, preheader.terminator());
    builder.locate_at(latch.terminator());
    let [gate, original] = [c"joint.gate", c"original"].map(|it| builder.new_block(it, header));
    builder.divert([preheader, header], [gate, original]);
    builder.move_before(original.terminator());
    let resumed = Vec::from_iter(starts.iter().map(|it| builder.phi(it.ty())));
    zip(&phis, &resumed).for_each(|(phi, new)| phi.redirect_incoming(original, original, **new));
    builder.move_to_end(gate);

    let mut installer =
        Installer { planner, plan: &plan, builder, values, phis, original, resumed };
    installer.gate(&starts, odds);
    installer.groups(&starts, &serial);
}

impl<'f> Installer<'_, 'f> {
    fn block(&self, name: &CStr) -> BasicBlock<'f> {
        self.builder.new_block(name, self.original)
    }

    /// Has the original start from `state` when it is entered from here.
    fn resume_with(&self, state: &[Value<'f>]) {
        zip(&self.resumed, state).for_each(|(phi, &it)| phi.add_incoming(it, self.builder.block()));
    }

    /// Goes on in a new block, or else in the original.
    fn go_on_if(&self, holds: Value<'f>, state: &[Value<'f>], odds: [u32; 2]) {
        let next = self.block(c"joint.on");
        self.resume_with(state);
        self.builder.branch(holds, [next, self.original], Some(odds));
        self.builder.move_to_end(next);
    }

    fn is_positive(&self, count: Value<'f>) -> Value<'f> {
        self.builder.compare(Predicate::AT_LEAST, count, self.builder.int(Type::INDEX, 1))
    }

    /// Tells a routine where the nest stands.
    fn stand_at(&mut self, done: Value<'f>, state: &[Value<'f>]) {
        self.values.set(self.plan.candidate.given.done, done);
        for (id, phi) in &self.plan.sources.carried {
            self.values
                .set(*id, state[self.phis.iter().position(|it| it == phi).expect("it is a phi")]);
        }
    }

    /// Goes on if the nest is large enough, and the processor the right one.
    fn gate(&mut self, starts: &[Value<'f>], odds: Odds) {
        self.stand_at(self.builder.int(Type::INDEX, 0), starts);
        let (builder, choice) = (&self.builder, &self.plan.choice);
        let is_open =
            write::routine(builder, &choice.gate, self.values.clone(), self.block(c"joint.judged"));
        let odds = odds.call(choice.requests[0].sizes.least_lanes());
        self.go_on_if(self.is_positive(is_open), starts, odds);
        if choice.processor == Processor::Dispatched {
            let lacks = self.block(c"joint.lacks");
            dispatch::require(builder, self.planner.function, lacks);
            let has = builder.block();
            builder.move_to_end(lacks);
            self.resume_with(starts);
            builder.jump(self.original);
            builder.move_to_end(has);
        }
    }

    fn groups(&mut self, starts: &[Value<'f>], serial: &Serial<'_, 'f>) {
        let (builder, layout) = (&self.builder, &self.plan.choice.joint.buffer);
        let (buffer, zero) =
            (self.planner.function.stack_bytes(layout.size), builder.int(Type::INDEX, 0));
        let spoiled = layout
            .offset(Slot::Spoiled)
            .map(|it| builder.offset(buffer, builder.int(Type::INDEX, it)));
        spoiled.inspect(|&flag| _ = builder.store(zero, flag));
        let (entering, header) = (builder.block(), self.block(c"joint.group"));
        builder.jump(header);
        builder.move_to_end(header);
        let phis =
            Vec::from_iter([zero].iter().chain(starts).map(|&it| builder.loop_phi(it, entering)));
        let (done, state) = (*phis[0], Vec::from_iter(phis[1..].iter().map(|it| **it)));
        if let Some(flag) = spoiled {
            let is_whole = builder.compare(Predicate::Equal, builder.load(zero.ty(), flag), zero);
            self.go_on_if(is_whole, &state, Odds::SAFE);
        }

        self.stand_at(done, &state);
        self.values.set(self.plan.candidate.given.buffer, buffer);
        let builder = &self.builder;
        let lanes = run_group(
            self.planner,
            builder,
            self.plan,
            self.values.clone(),
            self.block(c"joint.prepared"),
        );
        self.go_on_if(self.is_positive(lanes), &state, Odds::SAFE);
        let state =
            serial.write(builder, Lane { buffer, lanes, spoiled, state: &state }, self.original);
        let (done, latch) = (builder.binary(Opcode::LLVMAdd, done, lanes), builder.block());
        zip(&phis, [done].into_iter().chain(state))
            .for_each(|(phi, it)| phi.redirect_incoming(header, latch, it));
        builder.jump(header);
        latch.copy_loop_options(latch, &write::SETTLED);
    }
}

/// Runs the routine, in a function of its own if there can be one, and goes on in `end`.
fn run_group<'f>(
    planner: &Planner<'_, 'f>,
    builder: &Builder<'f>,
    plan: &Plan<'f>,
    values: Values<'f>,
    end: BasicBlock<'f>,
) -> Value<'f> {
    let (function, routine, trace) =
        (planner.function, &plan.choice.joint.routine, &plan.candidate.trace);
    let mut inputs = routine.inputs();
    let passed = plan.sources.inputs(trace);
    inputs.retain(|id| passed.contains(id));
    if !planner.may_call(inputs.iter().map(|&id| routine.graph[id].ty)) {
        return write::routine(builder, routine, values, end);
    }
    let arguments = Vec::from_iter(inputs.iter().map(|&id| values.get(id)));
    let helper = new_helper(
        function,
        builder.ty(Type::INDEX),
        &Vec::from_iter(arguments.iter().map(|it| it.ty())),
    );
    {
        let (mut values, mut inner) = (values.map(Some), Builder::new(&helper));
        zip(inputs, helper.parameters()).for_each(|(id, parameter)| values.set(id, parameter));
        if let Some(wider) =
            planner.wider().filter(|_| plan.choice.processor == Processor::Dispatched)
        {
            dispatch::widen(&helper);
            inner.set_target(wider.target());
        }
        let [entry, exit] = [c"joint.entry", c"joint.exit"].map(|it| inner.last_block(it));
        inner.move_to_end(entry);
        inner.locate_at(plan.sources.loops[0].l.header().terminator());
        inner.ret(write::routine(&inner, routine, values, exit));
    }
    let helper = helper.keep(function);
    builder.jump(end);
    builder.move_to_end(end);
    *builder.call_helper(helper, &arguments)
}
