//! Puts together the whole faster loop for one shape, and costs it.
//!
//! ```text
//! entry:  if the loop is short, run the original
//! setup:  powers, first lanes; if a guard fails, run the original
//! body:   leave if any iteration of this block would leave
//!         one block of iterations; leave before its stores if its floats are in doubt
//!         leave if it was the last
//! join:   the state after the last whole block; a copy of the original does the rest
//! ```

use super::block::Block;
use super::body::Body;
use super::count::Count;
use super::problem::Problem;
use super::program::{Program, Section};
use super::recurrences::Recurrences;
use super::system::System;
use super::{Shape, hazards};
use crate::plan::machine::Usage;
use crate::plan::timing::Timing;
use crate::plan::{Graph, Id, Machine, Node, Op, Operator, Predicate, Refusal, Type};

/// The cycles lost to one more loop whose end the processor has to guess.
const MISPREDICTION: f64 = 15.0;
/// The cycles that a set-up or a join waits on latency, for each cycle that it keeps a unit busy.
const SERIAL_SLOWDOWN: f64 = 2.0;
/// A loop with an early exit runs as it is until it has spent this many times what blocking may
/// waste, since nothing tells how long it will be.
const PATIENCE: f64 = 3.0;
/// The registers that a block needs besides those that it carries.
const SCRATCH_REGISTERS: u32 = 3;

/// The code that runs ahead of a loop, in the graph that the loop was read into.
#[derive(Clone)]
pub struct Blocked {
    pub graph: Graph,
    pub shape: Shape,
    /// The operations of each section, in order. The body starts with its phis. If the loop is
    /// counted, it ends with the exit for that, after which the join sees the phis' next values.
    pub entry: Vec<Id>,
    pub setup: Vec<Id>,
    pub body: Vec<Id>,
    pub join: Vec<Id>,
    /// Computed in `entry`, `setup` and `join`.
    pub is_long: Option<Id>,
    pub is_safe: Option<Id>,
    pub is_done: Option<Id>,
    /// Also in `join`: whether any block ran, if the original can still start afresh when none did.
    pub has_begun: Option<Id>,
    /// The value of each of the original's phis after the last block.
    pub resume: Vec<(Id, Id)>,
    /// How many iterations the original runs first. In `graph`, the operands of its phis then stand
    /// for their values after those.
    pub warm_up: Option<u32>,
    pub least_trips: u32,
    /// How many iterations may be blocked, if the loop is counted. Computed in `entry`.
    pub available: Option<Id>,
    /// If smaller blocks should run what these leave, the shortest run that goes straight to them.
    pub least_tail: Option<u32>,
    /// The cycles of an iteration of the original and of the new loop.
    pub before: f64,
    pub after: f64,
    overhead: f64,
}

/// Builds the loop in `shape`, for an original that takes `before` cycles an iteration.
pub fn assemble(
    body: &Body,
    systems: &[System],
    machine: Machine,
    shape: Shape,
    before: f64,
) -> Result<Blocked, Refusal> {
    let problem = body.problem;
    let may_finish = problem.leaves_at_end && problem.leaves_only_state && !body.drops_stores;
    let mut block = Block::new(body.clone(), shape);
    let is_capped =
        systems.iter().any(|it| shape.cascade(it).is_some() && it.algebra.modulus.is_some());
    let count = Count::new(&mut block, may_finish, is_capped);
    let mut conditions = hazards::guard(&mut block.body, shape.iterations, count.as_ref())?;
    let mut recurrences = Recurrences::look_ahead(&mut block, systems, shape, &mut conditions)?;
    let program = &mut block.body.program;
    let is_safe =
        conditions.into_iter().reduce(|a, b| program.binary(Op::Join(Operator::And), a, b));
    let is_safe = is_safe.map(|condition| program.freeze(condition));

    let mut effects = test_exits(&mut block);
    let retreats = recurrences.run_floats(&mut block);
    let may_start_afresh = !retreats.is_empty() && !block.body.warms_up;
    effects.extend(retreats);
    recurrences.run_cascades(&mut block, systems, shape)?;
    let stores = run_iterations(&mut block, &mut effects);
    recurrences.close(&mut block);
    effects.extend(stores.into_iter().map(|store| block.put(store)));
    if let Some(count) = &count {
        let next = block.body.program.graph.feeds[&block.counter].from;
        let is_over = block.body.program.binary(Op::Compare(Predicate::Equal), next, count.blocked);
        effects.push(leave_if(&mut block.body.program, is_over, true));
    }

    block.body.program.floor = Section::Join;
    let resume = recurrences.resume(&mut block);
    let (done, program) = (block.counter, &mut block.body.program);
    let finishing = count.as_ref().filter(|_| may_finish);
    let is_done =
        finishing.map(|it| program.binary(Op::Compare(Predicate::Equal), done, it.available));

    let one = program.number(Type::INDEX, 1);
    let has_begun =
        may_start_afresh.then(|| program.binary(Op::Compare(Predicate::AtLeast), done, one));

    let (is_long, available) = count.as_ref().map(|count| (count.is_long, count.available)).unzip();
    let results = resume
        .iter()
        .map(|it| it.1)
        .chain([is_long, is_safe, is_done, has_begun].into_iter().flatten());
    let [entry, setup, body, join] = live_sections(program, effects.into_iter().chain(results));
    check_lowering(program, machine, [&entry, &setup, &body, &join])?;
    let overhead = MISPREDICTION + once(program, machine, [&setup, &join]);
    let mut graph = block.body.program.graph;
    graph.order = body.clone();
    let after = cycles(&graph, machine)? / f64::from(shape.iterations);

    let repaid = repaid(problem, machine, overhead, before, after);
    let least_trips =
        repaid.max(block.body.least_trips).min(1 << 20).next_multiple_of(shape.iterations);
    let waste = overhead / before + f64::from(shape.iterations);
    let patience = if problem.exits.is_empty() { 0 } else { (PATIENCE * waste) as u32 };
    let needed = systems.iter().map(|system| system.warm_up);
    let warm_up = block.body.warms_up.then(|| needed.fold(patience, u32::max));
    if let Some(count) = count {
        count.settle(&mut graph, least_trips..=recurrences.most_trips(), warm_up.unwrap_or(0));
    }
    let least_trips = least_trips + warm_up.unwrap_or(0);
    Ok(Blocked {
        graph,
        shape,
        entry,
        setup,
        body,
        join,
        is_long,
        is_safe,
        is_done,
        has_begun,
        resume,
        warm_up,
        least_trips,
        available,
        least_tail: None,
        before,
        after,
        overhead,
    })
}

impl Blocked {
    /// The operations of all sections.
    pub fn operations(&self) -> impl Iterator<Item = Id> {
        [&self.entry, &self.setup, &self.body, &self.join].into_iter().flatten().copied()
    }

    /// How many operations are left once LLVM has folded constants.
    pub fn size(&self) -> usize {
        let varies =
            |id: &Id| !self.graph[*id].operands.iter().all(|&it| self.graph[it].is_constant());
        self.operations().filter(varies).count()
    }

    /// The cycles that about `trips` iterations take, if `tail` may run what the blocks leave.
    pub fn cycles_for(&self, trips: u32, tail: Option<&Self>) -> f64 {
        let left = (self.warm_up.unwrap_or(0) + self.shape.iterations / 2).min(trips);
        let in_tail = tail.map_or(f64::INFINITY, |tail| tail.cycles_for(left, None));
        let rest = in_tail.min(f64::from(left) * self.before);
        self.overhead + rest + f64::from(trips - left) * self.after
    }
}

/// The fewest iterations that repay `overhead`. Runs of the original that fit the instruction
/// window overlap with what comes after them, and so cost less than their latency.
fn repaid(problem: &Problem, machine: Machine, overhead: f64, before: f64, after: f64) -> u32 {
    let window = machine.hardware.map_or(1.0, |hardware| f64::from(hardware.window));
    let is_work = |id: &&Id| problem.graph[**id].operator().is_some();
    let fill = window / problem.graph.order.iter().filter(is_work).count().max(1) as f64;
    // The larger root of `n * before * n / fill = n * after + overhead`.
    let rate = before / fill;
    let overlapped = (after + (after * after + 4.0 * rate * overhead).sqrt()) / (2.0 * rate);
    let alone = overhead / (before - after).max(f64::EPSILON);
    // A tail mostly follows a run that has filled the window.
    alone.max(if problem.is_tail { 0.0 } else { overlapped.min(fill) }).ceil() as u32
}

/// Tests each exit, in order, before anything is read that it would have prevented.
fn test_exits(block: &mut Block) -> Vec<Id> {
    let mut tests = Vec::new();
    for iteration in 0..block.iterations {
        for exit in &block.body.problem.exits {
            let condition = block.scalar(exit.condition, iteration);
            tests.push(leave_if(&mut block.body.program, condition, exit.leaves_if));
        }
    }
    tests
}

fn leave_if(program: &mut Program, condition: Id, value: bool) -> Id {
    program.place(Node::new(Op::LeaveIf(value), Type::NOTHING, &[condition]), Section::Body)
}

/// Adds what the iterations do to memory. Returns the stores that must wait for every load.
fn run_iterations(block: &mut Block, effects: &mut Vec<Id>) -> Vec<Node> {
    let mut stores = Vec::new();
    let order = block.body.program.graph.order.clone();
    for part in 0..block.parts() {
        for &id in &order {
            let node = &block.body.program.graph[id];
            match node.op {
                Op::Store if block.body.reorders => stores.extend(block.stores(id, part)),
                Op::Load if !block.body.reorders => _ = block.scalar(id, part),
                op if op == Op::Store || node.has_effects() => effects.push(block.scalar(id, part)),
                _ => {}
            }
        }
    }
    stores
}

/// The operations that `roots` need, in the entry, the set-up, the body and the join.
fn live_sections(program: &Program, roots: impl Iterator<Item = Id>) -> [Vec<Id>; 4] {
    let graph = &program.graph;
    let mut is_live = vec![false; graph.len()];
    let mut pending: Vec<Id> = roots.collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_live[id.index()], true) {
            pending.extend(&graph[id].operands);
            pending.extend((graph[id].op == Op::Phi).then(|| graph.feeds[&id].from));
        }
    }
    let mut sections: [Vec<Id>; 4] = Default::default();
    for (id, _) in graph.nodes().filter(|(id, node)| is_live[id.index()] && !node.is_given()) {
        sections[match program.section(id) {
            Section::Constant | Section::Given | Section::Entry => 0,
            Section::Setup => 1,
            Section::Body => 2,
            Section::Join => 3,
            Section::Template => unreachable!("the program reads {:?} of its template", graph[id]),
        }]
        .push(id);
    }
    sections[2].sort_by_key(|&id| graph[id].op != Op::Phi);
    sections
}

/// Refuses operations of which the back end would make a new call, or a branch on data.
fn check_lowering(
    program: &Program,
    machine: Machine,
    sections: [&Vec<Id>; 4],
) -> Result<(), Refusal> {
    for &id in sections.into_iter().flatten() {
        let (node, section) = (&program.graph[id], program.section(id));
        let is_new = node.origin.is_none() && section != Section::Constant;
        if is_new && machine.calls_for(&program.graph, node) {
            return Err(Refusal::Emulated);
        }
        if section == Section::Body && machine.may_branch_for(node) {
            return Err(Refusal::MayBranch);
        }
    }
    Ok(())
}

/// The cycles of code that runs once.
fn once(program: &Program, machine: Machine, sections: [&Vec<Id>; 2]) -> f64 {
    let mut usage = Usage::default();
    let mut ready = vec![0; program.graph.len()];
    for &id in sections.into_iter().flatten() {
        let node = &program.graph[id];
        let cost = machine.cost(&program.graph, node);
        usage.add(node, cost);
        let start = node.operands.iter().map(|operand| ready[operand.index()]).fold(0, u32::max);
        ready[id.index()] = start + u32::from(cost.latency);
    }
    let longest_path = ready.into_iter().fold(0, u32::max);
    (SERIAL_SLOWDOWN * machine.throughput(&usage)).max(longest_path.into())
}

/// The cycles of one block, unless what it carries overflows the registers.
fn cycles(graph: &Graph, machine: Machine) -> Result<f64, Refusal> {
    let carried = graph.order.iter().map(|&id| &graph[id]).filter(|node| node.op == Op::Phi);
    let mut filled = [0.0; 2];
    for ty in carried.map(|phi| phi.ty) {
        let room = machine.registers_for(ty).saturating_sub(SCRATCH_REGISTERS).max(1);
        filled[usize::from(ty.is_vector() || ty.is_float())] += 1.0 / f64::from(room);
    }
    if filled.iter().any(|&share| share > 1.001) {
        return Err(Refusal::Registers);
    }
    Ok(Timing::new(graph, machine, &[]).bounds(graph, machine).cycles())
}
