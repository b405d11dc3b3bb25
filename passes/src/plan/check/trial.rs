//! One run of a fast path beside the original.

use super::original::Original;
use super::rules::require;
use super::run::{Run, World};
use crate::plan::operations::interpret::Dice;
use crate::plan::problem::memory::Access;
use crate::plan::problem::{Premise, Problem};
use crate::plan::strategies::fast_path::{FastPath, Finish};
use crate::plan::{Fault, Id, Op};

/// The distance between arrays that do not overlap.
const FAR: i64 = 1 << 40;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub problem: &'a Problem,
    pub path: &'a FastPath,
    pub dice: Dice,
    pub warm_up: u64,
    /// The iteration that leaves, counting from one after the warm-up, where inputs decide that.
    pub trips: u64,
    /// Where each stage stops short of the whole loop.
    pub most_blocks: Option<u64>,
    pub breach: Option<Breach<'a>>,
}

/// Something that a fast path may have assumed, and that is false in this trial.
#[derive(Clone, Copy)]
pub enum Breach<'a> {
    /// The first access starts this many bytes after the second.
    Overlap(&'a Access, &'a Access, i64),
    Premise(Premise),
    /// This invariant condition leaves the loop.
    Check(Id),
}

impl<'a> Trial<'a> {
    /// Returns whether the guards let the stages run.
    pub fn run(&self) -> Result<bool, Fault> {
        let Self { problem, path, warm_up, .. } = *self;
        let mut world = self.world()?;
        let mut old = Original::new(&mut world, warm_up)?;
        let mut new = Run::new(&path.graph);
        if let Some(elapsed) = path.elapsed {
            new.memory = old.run.memory.clone();
            new.set(elapsed, [warm_up.into()].into());
            for (&phi, &start) in problem.graph.phis().iter().zip(&path.starts) {
                new.set(start, old.run.value(&world, phi)?.clone());
            }
        }
        old.iterate(&mut world)?;
        let reads = new.memory.reads.len();
        for guard in &path.guards {
            if !new.passes(&world, Some(guard))? {
                // Where a premise is false, the fast path's addresses are not the loop's.
                require(!self.breaks_premise() || new.memory.reads.len() == reads, Fault::Reads)?;
                return Ok(false);
            }
        }
        new.section(&world, &path.prologue)?;
        let (mut done, mut is_cut_short) = (0, false);
        for stage in &path.stages {
            let enough = self.trips / u64::from(stage.layout.iterations) + 1;
            let ending = new.stage(&world, stage, self.most_blocks.unwrap_or(enough))?;
            (done, is_cut_short) = (done + ending.iterations, ending.is_cut_short);
        }
        require(done > 0 && new.passes(&world, path.has_begun.as_ref())?, Fault::Count)?;
        new.section(&world, &path.epilogue)?;
        while old.iterations < warm_up + done {
            old.iterate(&mut world)?;
        }
        self.compare(&mut world, old, new, is_cut_short).map(|()| true)
    }

    fn breaks_premise(&self) -> bool {
        let is_held = |it: &Access| self.problem.premises.contains(&Premise::Unchanged(it.id));
        match self.breach {
            Some(Breach::Overlap(a, b, _)) => is_held(a) || is_held(b),
            breach => matches!(breach, Some(Breach::Premise(_))),
        }
    }

    fn compare(
        &self,
        world: &mut World<'a>,
        mut old: Original<'a>,
        mut new: Run,
        is_cut_short: bool,
    ) -> Result<(), Fault> {
        let Self { problem, path, .. } = *self;
        let mut passing = old.within_limits;
        for &count in &problem.counts {
            passing = passing.min(old.run.value(world, count)?[0] as u64);
        }
        let has_left = passing < old.iterations;
        let may_leave = problem.leaves_at_end && problem.leaves_only_state;
        let is_done = match path.finish {
            Finish::Never => false,
            Finish::If(condition) => new.holds(world, Some(condition))?,
            Finish::Always => !is_cut_short,
        };
        require(has_left == is_done, Fault::Count)?;
        require(!has_left || may_leave && passing + 1 == old.iterations, Fault::Count)?;

        for (&phi, &resume) in problem.graph.phis().iter().zip(&path.resume) {
            require(new.value(world, resume)? == old.run.value(world, phi)?, Fault::Value)?;
        }
        require(new.memory.exits == old.run.memory.exits, Fault::Exits)?;
        // The stages may read only what the original does, once they have passed the same exits.
        let is_allowed =
            |(place, tested)| old.run.memory.reads.get(place).is_some_and(|it| it <= tested);
        require(
            self.most_blocks.is_some() || new.memory.reads.iter().all(is_allowed),
            Fault::Reads,
        )?;
        // The iteration that must follow makes up for a store that each one overwrites.
        if problem.leaves_at_end && !is_done {
            let mut rest = old.clone();
            rest.run.memory = new.memory;
            rest.iterate(world)?;
            old.iterate(world)?;
            new.memory = rest.run.memory;
        }
        require(new.memory.has_contents_of(&old.run.memory), Fault::Writes)?;
        self.check_premises(world, old)
    }

    /// What was read as unchanged must be so to the end, since the rest relies on it too.
    fn check_premises(&self, world: &mut World<'a>, mut old: Original<'a>) -> Result<(), Fault> {
        for premise in self.problem.premises.iter().filter(|_| self.breach.is_some()) {
            let Premise::Unchanged(load) = *premise else { continue };
            while old.iterations < self.iterations() {
                old.iterate(world)?;
            }
            let load = self.problem.access(load);
            require(!old.run.memory.is_written(world.start(load), load.size), Fault::Guard)?;
        }
        Ok(())
    }

    /// Including the warm-up and the iteration that leaves.
    fn iterations(&self) -> u64 {
        (self.trips + self.warm_up).min(self.problem.most_trips.map_or(u64::MAX, u64::from))
    }

    fn world(&self) -> Result<World<'a>, Fault> {
        let (problem, graph) = (self.problem, &self.problem.graph);
        let bases = (1..=problem.accesses.len() as i64).map(|family| family * FAR).collect();
        let (chosen, pointers) = Default::default();
        let mut world = World { problem, dice: self.dice, chosen, bases, pointers };
        if let Some(Breach::Overlap(a, b, gap)) = self.breach {
            world.bases[a.family] = world.start(b) + gap - a.offset;
        }
        for check in &problem.checks {
            let leaves = matches!(self.breach, Some(Breach::Check(it)) if it == check.condition);
            world.chosen.insert(check.condition, (leaves == check.leaves_if).into());
        }
        for &premise in &problem.premises {
            let Premise::Equal(a, b) = premise else { continue };
            let differs = matches!(self.breach, Some(Breach::Premise(it)) if it == premise);
            let value = *world.chosen.entry(b).or_insert(self.dice.given(b, &graph[b])[0]);
            world.chosen.insert(a, value ^ u128::from(differs));
        }

        let is_input = |id: &Id| graph[*id].op == Op::Input;
        let counts = problem.counts.iter().copied().filter(is_input);
        world.chosen.extend(counts.map(|id| (id, (self.iterations() - 1).into())));
        for limit in problem.limits.iter().filter(|it| is_input(&it.limit)) {
            let mut original = Original::new(&mut world, self.warm_up)?;
            original.iterate(&mut world)?;
            let first = original.run.value(&world, limit.counter)?[0];
            let steps = i128::from(self.trips - 1) - i128::from(limit.comparison.or_equal);
            world
                .chosen
                .insert(limit.limit, first.wrapping_add_signed(steps * i128::from(limit.step)));
        }
        Ok(world)
    }
}
