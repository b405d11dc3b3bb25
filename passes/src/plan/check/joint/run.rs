//! Runs a routine.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::world::{BUFFER_END, LONGEST, Stores, World};
use crate::plan::check::rules::require;
use crate::plan::operations::interpret::Words;
use crate::plan::operations::routine::{Over, Purpose, Routine, Step};
use crate::plan::problem::trace::Ending;
use crate::plan::strategies::joint::buffer;
use crate::plan::{Fault, Graph, Id, Op};

/// A loop that goes round more often than this has missed its end.
const ENDLESS: u128 = 1 << 10;

#[derive(Default)]
pub struct Outcome {
    pub lanes: u128,
    pub buffer: FxHashMap<i64, Words>,
    /// The address and the size of each element that was read.
    pub reads: FxHashSet<(u128, i64)>,
    pub stores: Stores,
}

struct Run<'a> {
    world: &'a World<'a>,
    graph: &'a Graph,
    /// Empty for a value that is not available.
    values: Vec<Words>,
    outcome: Outcome,
}

/// Tests of profit all pass, so that a short trial gets everywhere.
pub fn run(world: &World, Routine { graph, steps }: &Routine) -> Result<Outcome, Fault> {
    let mut run =
        Run { world, graph, values: vec![Words::new(); graph.len()], outcome: Outcome::default() };
    let lanes = run.steps(steps)?.ok_or(Fault::Order)?;
    Ok(Outcome { lanes, ..run.outcome })
}

impl Run<'_> {
    /// What they return, if they do.
    fn steps(&mut self, steps: &[Step]) -> Result<Option<u128>, Fault> {
        for step in steps {
            let result = match step {
                Step::Do(id) => self.execute(*id).map(|()| None)?,
                Step::Require { holds, otherwise, purpose } => {
                    let fails = self.value(*holds)?[0] != 1 && *purpose == Purpose::Safety;
                    fails.then_some(self.value(*otherwise)?[0])
                }
                Step::Repeat { over, phis, body, again } => {
                    self.repeat(*over, phis, body, *again)?
                }
                Step::If { holds, body } if self.value(*holds)?[0] == 1 => self.steps(body)?,
                Step::If { .. } => None,
                Step::Return(id) => Some(self.value(*id)?[0]),
            };
            if result.is_some() {
                return Ok(result);
            }
        }
        Ok(None)
    }

    fn repeat(
        &mut self,
        over: Over,
        phis: &[Id],
        body: &[Step],
        again: Id,
    ) -> Result<Option<u128>, Fault> {
        let graph = self.graph;
        let may_stop =
            over != Over::Lanes && matches!(self.world.candidate.trace.ending, Ending::Masked(_));
        let mut sources = Vec::from_iter(phis.iter().map(|&phi| graph[phi].operands[0]));
        for round in 1..ENDLESS {
            let values: Vec<Words> =
                sources.iter().map(|&it| self.value(it).cloned()).collect::<Result<_, _>>()?;
            phis.iter().zip(values).for_each(|(phi, value)| self.values[phi.index()] = value);
            let result = self.steps(body)?;
            if result.is_some() || self.value(again)?[0] != 1 || may_stop && round == LONGEST {
                return Ok(result);
            }
            sources = phis.iter().map(|phi| graph.feeds[phi].from).collect();
        }
        Err(Fault::Count)
    }

    fn value(&mut self, id: Id) -> Result<&Words, Fault> {
        let node = &self.graph[id];
        if self.values[id.index()].is_empty() {
            // A shuffle's choices are the one vector that no step makes.
            let are_choices = node.op == Op::Vector
                && node.operands.iter().all(|&it| self.graph[it].is_constant());
            require(node.is_given() || are_choices, Fault::Order)?;
            match are_choices {
                true => self.execute(id)?,
                false => self.values[id.index()] = self.world.given(id, node),
            }
        }
        Ok(&self.values[id.index()])
    }

    fn execute(&mut self, id: Id) -> Result<(), Fault> {
        let (world, node) = (self.world, &self.graph[id]);
        node.operands.iter().try_for_each(|&it| self.value(it).map(drop))?;
        let operands: SmallVec<[&Words; 4]> =
            node.operands.iter().map(|it| &self.values[it.index()]).collect();
        let (trace, outcome) = (&world.candidate.trace, &mut self.outcome);
        let value = match (node.op, node.origin, &operands[..]) {
            (Op::Load, Some(origin), [address]) => {
                let own = trace.graph()[origin].ty;
                let size = trace
                    .accesses
                    .iter()
                    .find(|it| it.id == Some(origin))
                    .ok_or(Fault::Reads)?
                    .size;
                let elements = (0..u128::from(node.ty.lane_count() / own.lane_count()))
                    .map(|it| address[0] + it * size as u128);
                outcome.reads.extend(elements.clone().map(|it| (it, size)));
                elements.flat_map(|it| world.load(origin, it, &outcome.stores)).collect()
            }
            (Op::Store, Some(origin), [value, address]) => {
                let own = trace.graph()[trace.graph()[origin].operands[0]].ty;
                let elements = (0..).zip(value.chunks(own.lane_count() as usize));
                let at = |it: u128| (origin, address[0] + it * buffer::stride(own) as u128);
                outcome.stores.extend(elements.map(|(it, value)| (at(it), value.into())));
                [0].into()
            }
            (Op::Load, None, [address]) => {
                let (mut value, stride) = (Words::new(), buffer::stride(node.ty.scalar()));
                while value.len() < node.ty.lane_count() as usize {
                    // Only the credit is read before it is written.
                    let kept =
                        outcome.buffer.get(&(address[0] as i64 + value.len() as i64 * stride));
                    value.extend(kept.cloned().unwrap_or([0].into()));
                }
                value
            }
            (Op::Store, None, [value, address]) => {
                require(address[0] < BUFFER_END, Fault::Writes)?;
                let ty = self.graph[node.operands[0]].ty;
                // The original's own vectors stay whole.
                let is_widened = !trace.graph().nodes().any(|it| it.1.ty.is_vector());
                let (ty, lanes) = if is_widened { (ty.scalar(), 1) } else { (ty, value.len()) };
                let at = |it: i64| address[0] as i64 + it * buffer::stride(ty);
                outcome.buffer.extend(
                    (0..).zip(value.chunks(lanes)).map(|(it, value)| (at(it), value.into())),
                );
                [0].into()
            }
            _ => world.apply(self.graph, node, &operands),
        };
        drop(operands);
        self.values[id.index()] = value;
        Ok(())
    }
}
