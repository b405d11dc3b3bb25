//! Builds one loop of blocks.
//!
//! ```text
//! setup:  powers, first lanes
//! body:   leave if any iteration of this block would leave
//!         one block of iterations; leave before its stores if its floats are in doubt
//!         leave if it was the last
//! join:   the state after the last whole block
//! ```

use super::block::Block;
use super::candidate::Candidate;
use super::cascade::Cascade;
use super::floats::carry::Floats;
use super::generate::Generate;
use super::interleaved::Interleaved;
use super::lanes::Lanes;
use super::layout::{LaneAxis, Layout};
use super::leap::Leap;
use super::recurrence::Recurrence;
use super::scan;
use super::strided::Strided;
use crate::plan::algebras::system::{Mode, System};
use crate::plan::assumptions::guard::Assumption;
use crate::plan::assumptions::overlap;
use crate::plan::assumptions::template::{Order, Template};
use crate::plan::{Id, Node, Op, Operator, Refusal, Section, Type};

/// Scalar code gains nothing from rewriting a recurrence of this many cycles.
const QUICK: f64 = 1.0;

/// A stage whose operations have yet to be sorted into their sections.
pub struct Draft {
    /// Its exits, stores and calls, in order. If it is counted, the exit for that is last.
    pub effects: Vec<Id>,
    pub is_counted: bool,
    /// Whether it may stop with a whole block's worth of iterations still available.
    pub may_stop_early: bool,
    pub assumptions: Vec<Assumption>,
    /// How many iterations it ran, and the value after those of each phi that is no induction.
    pub done: Id,
    pub resume: Vec<(Id, Id)>,
}

/// Adds to `template`, which is a copy of the candidate's, blocks for the iterations that are
/// `available` after the first `before`.
pub fn build(
    template: &mut Template,
    candidate: &Candidate,
    layout: Layout,
    before: Id,
    available: Option<Id>,
) -> Result<Draft, Refusal> {
    let problem = template.problem;
    let mut block = Block::new(template, layout, before);
    if block.template.order == Order::LoadsFirst {
        let needed =
            overlap::for_loads_first(problem, &block.template.promoted, layout.iterations)?;
        block.assumptions.extend(needed.into_iter().map(Assumption::Apart));
    }
    let mut rewritten = Vec::new();
    for (system, cascade) in candidate.systems.linear.iter().zip(&candidate.cascades) {
        let recurrence = rewrite(&mut block, system, cascade.as_ref(), layout)?;
        rewritten.extend(recurrence.map(|it| (system, it)));
    }
    // All other phis that are no inductions are simply the last value that they were fed.
    let mut others = block.template.program.graph.phis().to_vec();
    others.retain(|phi| !problem.steps.contains_key(phi));
    others.retain(|phi| !rewritten.iter().any(|(system, _)| system.phis.contains(phi)));

    test_exits(&mut block);
    rewritten.iter_mut().try_for_each(|(_, recurrence)| recurrence.run(&mut block))?;
    let may_stop_early = !block.effects.is_empty() || block.most_trips.is_some();
    let stores = run_iterations(&mut block);
    for &phi in &others {
        block.carried(phi, block.parts() - 1);
    }
    block.close();
    for store in stores {
        let store = block.put(store);
        block.effects.push(store);
    }
    let is_counted = count(&mut block, available).is_some();

    block.template.program.floor = Section::Join;
    let mut resume = Vec::from_iter(others.into_iter().map(|phi| (phi, block.earlier(phi, 1))));
    for (system, recurrence) in &rewritten {
        resume.extend(system.phis.iter().copied().zip(recurrence.resume(&mut block)));
    }
    block.template.program.floor = Section::Setup;
    let Block { effects, assumptions, counter: done, .. } = block;
    Ok(Draft { effects, is_counted, may_stop_early, assumptions, done, resume })
}

/// Gives the system the strategy that suits it. None if that leaves no state to work out.
fn rewrite<'a>(
    block: &mut Block,
    system: &'a System,
    cascade: Option<&'a Cascade>,
    layout: Layout,
) -> Result<Option<Box<dyn Recurrence + 'a>>, Refusal> {
    if system.algebra.rounds() {
        return Ok(Some(Box::new(Floats::new(block, system)?)));
    }
    if let Some(cascade) = cascade.filter(|_| layout.lanes == LaneAxis::Elements) {
        return Ok(Some(Box::new(cascade.start(system, layout.width))));
    }
    if block.width == 1 && system.cycles <= QUICK {
        return Ok(None);
    }
    if let Some(interleaved) = Interleaved::new(block, system) {
        return Ok(Some(Box::new(interleaved)));
    }
    let lanes = Lanes::new(block, system);
    Ok(match system.mode {
        Mode::Reduce => Some(Box::new(Strided::new(block, lanes))),
        Mode::Leap => Some(Box::new(Leap::new(block, lanes))),
        Mode::Generate => Generate::new(block, &lanes).map(|it| Box::new(it) as _),
        Mode::Scan => {
            scan::rewrite(block, &lanes);
            None
        }
    })
}

/// Tests each exit, in order, before anything is read that it would have prevented.
fn test_exits(block: &mut Block) {
    for iteration in 0..block.iterations {
        for exit in &block.template.problem.exits {
            let condition = block.scalar(exit.condition, iteration);
            leave_if(block, condition, exit.leaves_if);
        }
    }
}

/// Adds what the iterations do to memory. Returns the stores that must wait for every load.
fn run_iterations(block: &mut Block) -> Vec<Node> {
    let mut stores = Vec::new();
    let operations = block.template.program.graph.order.clone();
    for (part, &id) in (0..block.parts()).flat_map(|it| operations.iter().map(move |id| (it, id))) {
        let node = &block.template.program.graph[id];
        match (node.op, block.template.order) {
            (Op::Store, Order::LoadsFirst) => stores.extend(block.stores(id, part)),
            (Op::Load, Order::AsWritten) => _ = block.scalar(id, part),
            (op, _) if op == Op::Store || node.has_effects() => {
                let effect = block.scalar(id, part);
                block.effects.push(effect);
            }
            _ => {}
        }
    }
    stores
}

/// Leaves after the last whole block, if anything bounds the iterations.
fn count(block: &mut Block, available: Option<Id>) -> Option<()> {
    let program = &mut block.template.program;
    let most = block.most_trips.map(|most| program.number(Type::INDEX, most.into()));
    let bounds = available.into_iter().chain(most);
    let allowed = bounds.reduce(|a, b| program.binary(Op::Join(Operator::UMin), a, b))?;
    let mask = program.number(Type::INDEX, -i64::from(block.iterations));
    let whole = program.binary(Op::Join(Operator::And), allowed, mask);
    let is_over = program.binary(Op::EQUAL, program.graph.feeds[&block.counter].from, whole);
    leave_if(block, is_over, true);
    Some(())
}

fn leave_if(block: &mut Block, condition: Id, value: bool) {
    let exit = Node::new(Op::LeaveIf(value), Type::NOTHING, &[condition]);
    block.effects.push(block.template.program.place(exit, Section::Body));
}
