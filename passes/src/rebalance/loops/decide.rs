//! Decides one loop, by the cheapest tests first.

use std::cell::OnceCell;

use super::write::Planned;
use super::{is_tail, screen};
use crate::ir::{Block, Function, Loop};
use crate::pass::Permissions;
use crate::plan::blocking::{self, Candidate, Stage};
use crate::plan::{Machine, Refusal, check};
use crate::read::depth::Depths;
use crate::read::problem::SimpleLoop;
use crate::read::region::Region;
use crate::rebalance::{is_for_size, pragmas, remarks, selects};

/// A loop that is expected to run fewer iterations than this in a call of its function is cold.
const COLD_FREQUENCY: f64 = 0.05;
/// A loop with an early exit is usually short, so its code grows only if it is expected to do this
/// much of its function's work, and is not one of many inlined copies.
const LEAST_SHARE: f64 = 0.25;

pub struct Planner<'a, 'f> {
    function: &'f Function,
    machine: Machine<'a>,
    stage: Stage,
    permissions: Permissions,
    budget: usize,
    depths: Depths<'f>,
    all_work: OnceCell<f64>,
}

impl<'a, 'f> Planner<'a, 'f> {
    /// It may add `budget` operations, and holds only until the function changes.
    pub fn new(
        function: &'f Function,
        machine: Machine<'a>,
        stage: Stage,
        permissions: Permissions,
        budget: usize,
    ) -> Self {
        let (depths, all_work) = (Depths::new(function), OnceCell::new());
        Self { function, machine, stage, permissions, budget, depths, all_work }
    }

    pub fn plan<'r>(
        &self,
        region: &'r Region<'f>,
        l: Loop<'f>,
    ) -> Result<Planned<'r, 'f>, Refusal> {
        let function = self.function;
        // Most loops end here, before the cost of reading them.
        if self.stage == Stage::AfterVectorizer && !screen::has_slow_phi(l.header()) {
            return Err(Refusal::NothingToSay);
        }
        // A remark should give the more telling reasons below.
        let simple = SimpleLoop::new(region);
        if !remarks::are_wanted(function) {
            simple?;
        }
        let code = region.read(function);
        if !screen::may_carry(&code.graph) {
            return Err(Refusal::NothingToSay);
        }
        if is_for_size(function) {
            return Err(Refusal::OptimizedForSize);
        }
        let is_forbidden =
            !self.permissions.unrolling || pragmas::forbids_blocks(l) || pragmas::awaits_llvm(l);
        if is_forbidden && !is_tail(l) {
            return Err(Refusal::Pragma);
        }
        let simple = simple?;
        if self.budget < blocking::SMALLEST_GROWTH {
            return Err(Refusal::TooLarge);
        }
        let mut reading = simple.read(function, self.machine, &self.depths, code)?;
        reading.problem.is_tail = is_tail(l);
        reading.problem.may_vectorize &= self.permissions.vectors;
        let candidate = Candidate::new(&reading.problem, self.machine, self.stage)?;
        let is_cold = function.has_attribute("cold")
            || function.is_cold_in_profile(l.header())
            || function.frequency(l.header()) < COLD_FREQUENCY
            || !reading.problem.exits.is_empty() && self.share_of_work(region) < LEAST_SHARE;
        if is_cold && !is_tail(l) {
            return Err(Refusal::Cold);
        }
        selects::check(function, &region.blocks)?;
        let blocked = candidate.plan(self.budget)?;
        check::blocked(&reading.problem, &blocked).map_err(Refusal::FailedCheck)?;
        Ok(Planned { simple, reading, blocked })
    }

    fn share_of_work(&self, region: &Region<'f>) -> f64 {
        let work = |block: Block| {
            let size = block.instructions().filter(|it| !it.is_debug_info()).count();
            self.function.frequency(block) * size as f64
        };
        let all = self.all_work.get_or_init(|| self.function.blocks().map(work).sum());
        region.blocks.iter().copied().map(work).sum::<f64>() / all
    }
}
