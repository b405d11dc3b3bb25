//! A loop that has been read for the strategies, which is cheap beside trying each layout.

use super::cascade::Cascade;
use crate::plan::algebras::floats::admit::admit;
use crate::plan::algebras::systems::{self, Systems};
use crate::plan::assumptions::promote::promote;
use crate::plan::assumptions::template::{Order, Start, Template};
use crate::plan::problem::Problem;
use crate::plan::{Machine, Refusal};

pub struct Candidate<'a> {
    pub template: Template<'a>,
    pub systems: Systems,
    /// For each linear system, its cascade if it has one.
    pub cascades: Vec<Option<Cascade>>,
}

impl<'a> Candidate<'a> {
    /// A loop with linear recurrences. It gets a warm-up if `start` says so, or a system needs one.
    pub fn linear(problem: &'a Problem, machine: Machine, start: Start) -> Result<Self, Refusal> {
        let mut template = promote(problem, start, u32::MAX)?;
        template.narrow_state();
        let systems = systems::find(&mut template, machine)?;
        if start == Start::Entry && systems.linear.iter().any(|it| it.warm_up > 0) {
            return Self::linear(problem, machine, Start::AfterWarmUp);
        }
        let cascades = systems.linear.iter().map(|it| Cascade::of(&mut template, it)).collect();
        Ok(Self { template, systems, cascades })
    }

    /// A loop whose recurrences all stay serial.
    pub fn serial(mut template: Template<'a>) -> Self {
        // Only an early exit, which is tested first, changes the order within one iteration.
        if template.problem.exits.is_empty() {
            template.order = Order::AsWritten;
        }
        Self { template, systems: Systems::default(), cascades: Vec::new() }
    }

    /// Refuses floats that blocks would not keep accurate.
    pub fn admit_floats(&self) -> Result<(), Refusal> {
        let mut floats = self.systems.linear.iter().filter(|system| system.algebra.rounds());
        floats.try_for_each(|system| admit(system, &self.systems, &self.template))
    }

    /// How many iterations the original must run for the systems to hold.
    pub fn needed_warm_up(&self) -> u32 {
        self.systems.linear.iter().map(|system| system.warm_up).fold(0, u32::max)
    }
}
