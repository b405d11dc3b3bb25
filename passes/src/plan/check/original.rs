//! Runs the original loop.

use smallvec::SmallVec;

use super::run::{Run, World};
use crate::plan::operations::interpret::{Words, compare, signed, wrap};
use crate::plan::{Fault, Id, Op, Predicate};

/// The original loop, between two iterations.
#[derive(Clone)]
pub struct Original<'a> {
    pub run: Run<'a>,
    pub iterations: u64,
    /// How many of those stayed within every limit.
    pub within_limits: u64,
    /// The iteration that settles where the accesses start.
    first: u64,
    /// From that iteration on, the next value of each limit's counter.
    counters: Vec<u128>,
}

impl<'a> Original<'a> {
    /// Runs `warm_up` iterations, which end where the world has the accesses start.
    pub fn new(world: &mut World<'a>, warm_up: u64) -> Result<Self, Fault> {
        let (problem, bases) = (world.problem, world.bases.clone());
        let graph = &problem.graph;
        let (run, counters) = (Run::new(graph), Vec::new());
        let mut original = Self { run, iterations: 0, within_limits: 0, first: 0, counters };
        original.run.assign(world, graph.phis(), |phi| graph[phi].operands[0])?;
        for (base, access) in world.bases.iter_mut().zip(&problem.accesses) {
            *base -= warm_up as i64 * access.step.unwrap_or(0);
        }
        (0..warm_up).try_for_each(|_| original.iterate(world))?;
        world.bases = bases;
        Ok(Self { first: warm_up, within_limits: warm_up, counters: Vec::new(), ..original })
    }

    pub fn iterate(&mut self, world: &mut World) -> Result<(), Fault> {
        let (problem, run) = (world.problem, &mut self.run);
        let graph = &problem.graph;
        let mut exits = problem.exits.iter().peekable();
        for &id in &graph.order[graph.phis().len()..] {
            let node = &graph[id];
            if self.iterations == self.first && matches!(node.op, Op::Load | Op::Store) {
                let pointer = run.value(world, node.address())?[0];
                world.pointers.insert(id, pointer);
            }
            if self.iterations > self.first && problem.steps.contains_key(&id) {
                let value = stepped(run, world, id)?;
                run.set(id, value);
            } else {
                run.execute(world, id, Some(id))?;
            }
            if let Some(exit) = exits.next_if(|exit| exit.branch == id) {
                let leaves = run.holds(world, Some(exit.condition))? == exit.leaves_if;
                run.memory.exits.push(leaves);
            }
        }

        let mut is_within = self.within_limits == self.iterations;
        for (place, limit) in problem.limits.iter().enumerate() {
            if self.iterations == self.first {
                self.counters.push(run.value(world, limit.counter)?[0]);
            }
            // Like an address, a counter moves as scalar evolution says.
            let counter = &mut self.counters[place];
            let (ty, pair) =
                (graph[limit.counter].ty, [*counter, run.value(world, limit.limit)?[0]]);
            is_within &= compare(Predicate::Order(limit.comparison), ty, pair);
            *counter = wrap(ty, counter.wrapping_add_signed(limit.step.into()));
        }
        self.within_limits += u64::from(is_within);
        self.iterations += 1;

        let mut next = SmallVec::<[Words; 8]>::new();
        for phi in graph.phis() {
            next.push(match problem.steps.contains_key(phi) {
                true => stepped(run, world, *phi)?,
                false => run.value(world, graph.feeds[phi].from)?.clone(),
            });
        }
        graph.phis().iter().zip(next).for_each(|(phi, value)| run.set(*phi, value));
        Ok(())
    }
}

/// The next value of an induction or an address, on the word of scalar evolution.
fn stepped(run: &mut Run, world: &World, id: Id) -> Result<Words, Fault> {
    let (graph, step) = (&world.problem.graph, world.problem.steps[&id]);
    let step = signed(graph[step].ty, run.value(world, step)?[0]);
    Ok([wrap(graph[id].ty, run.value(world, id)?[0].wrapping_add_signed(step))].into())
}
