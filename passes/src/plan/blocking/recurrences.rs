//! Gives each of a loop's systems its form in a block, and gathers their states afterwards.

use super::Shape;
use super::block::Block;
use super::cascade::Running;
use super::floats::Floats;
use super::lookahead::Lookahead;
use super::system::System;
use crate::plan::{Id, Op, Refusal};

/// Scalar code gains nothing from rewriting a recurrence this quick.
const QUICK: f64 = 1.0;

pub struct Recurrences<'a> {
    /// The systems whose state after the last block has to be worked out.
    lookaheads: Vec<(&'a System, Lookahead<'a>)>,
    floats: Vec<(&'a System, Floats<'a>)>,
    cascades: Vec<(&'a System, Running<'a>)>,
}

impl<'a> Recurrences<'a> {
    /// Rewrites the systems that do not cascade, and adds to `conditions` what all of them need.
    pub fn look_ahead(
        block: &mut Block,
        systems: &'a [System],
        shape: Shape,
        conditions: &mut Vec<Id>,
    ) -> Result<Self, Refusal> {
        let (mut lookaheads, mut floats) = (Vec::new(), Vec::new());
        for system in systems {
            if system.algebra.rounds() {
                floats.push((system, Floats::new(block, system, conditions)?));
            } else if shape.cascade(system).is_none() && (block.width > 1 || system.cycles > QUICK)
            {
                let lookahead = Lookahead::new(block, system);
                lookaheads.extend(lookahead.works_out_state().then_some((system, lookahead)));
            }
        }
        Ok(Self { lookaheads, floats, cascades: Vec::new() })
    }

    /// Adds the float systems, and returns the operations that may give the block up. They load at
    /// once, so the block's exits must have been tested.
    pub fn run_floats(&self, block: &mut Block) -> Vec<Id> {
        self.floats.iter().map(|(_, floats)| floats.run(block)).collect()
    }

    /// Adds the cascades. They load at once, so the block's exits must have been tested.
    pub fn run_cascades(
        &mut self,
        block: &mut Block,
        systems: &'a [System],
        shape: Shape,
    ) -> Result<(), Refusal> {
        for system in systems {
            if let Some(cascade) = shape.cascade(system) {
                self.cascades.push((system, cascade.run(block, system, shape.width)?));
            }
        }
        Ok(())
    }

    /// How many iterations may be blocked, if a cascade sets a limit.
    pub fn most_trips(&self) -> u32 {
        let most = self.cascades.iter().map(|(_, it)| it.most_trips).fold(u64::MAX, u64::min);
        most.try_into().unwrap_or(1 << 31)
    }

    /// Carries to the next block all that [`Recurrences::resume`] will read.
    pub fn close(&self, block: &mut Block) {
        for phi in self.simple_phis(block) {
            if !block.body.problem.steps.contains_key(&phi) {
                block.carried(phi, block.parts() - 1);
            }
        }
        block.close();
    }

    /// The value of each of the original's phis after the last block.
    pub fn resume(&self, block: &mut Block) -> Vec<(Id, Id)> {
        let problem = block.body.problem;
        let mut resume = Vec::new();
        for phi in self.simple_phis(block) {
            let is_induction = problem.steps.contains_key(&phi);
            resume.push((
                phi,
                if is_induction { block.stepped(phi, 0) } else { block.earlier(phi, 1) },
            ));
        }
        for (system, lookahead) in &self.lookaheads {
            resume.extend(system.phis.iter().copied().zip(lookahead.resume(block)));
        }
        for (system, floats) in &self.floats {
            resume.extend(system.phis.iter().copied().zip(floats.resume(block)));
        }
        for (system, cascade) in &self.cascades {
            resume.extend(system.phis.iter().copied().zip(cascade.resume(block)));
        }
        // The original finds in memory what it kept there.
        resume.retain(|(phi, _)| phi.index() < problem.graph.len());
        resume
    }

    /// The original's phis that are inductions, or simply the last value that they were fed.
    fn simple_phis(&self, block: &Block) -> Vec<Id> {
        let graph = &block.body.problem.graph;
        let systems = || {
            let rewritten = self.lookaheads.iter().map(|it| it.0);
            rewritten
                .chain(self.floats.iter().map(|it| it.0))
                .chain(self.cascades.iter().map(|it| it.0))
        };
        let is_simple =
            |id: &Id| graph[*id].op == Op::Phi && !systems().any(|it| it.phis.contains(id));
        graph.order.iter().copied().filter(is_simple).collect()
    }
}
