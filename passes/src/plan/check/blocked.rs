//! Checks a blocked loop by running it beside the original.
//!
//! One trial runs a whole loop that is just long enough to be blocked. Others run a few blocks:
//! on values that suit the loop's operators, and on arrays that overlap. What scalar evolution and
//! alias analysis say of the loop is believed.

use super::run::{Original, Run, World};
use super::values::{Dice, Texture};
use super::{Fault, assumes_finite, require};
use crate::plan::blocking::{Blocked, Problem};
use crate::plan::memory::Access;
use crate::plan::{Flags, Id, Node, Op, Operator};

/// How often to draw values in search of some that pass the guards.
const ATTEMPTS: u64 = 12;
/// The distance between arrays that do not overlap.
const FAR: i64 = 1 << 40;
/// How many pairs of arrays are made to overlap.
const MOST_OVERLAPS: usize = 2;

/// Whether `blocked` may run ahead of the loop of `problem`.
pub fn blocked(problem: &Problem, blocked: &Blocked) -> Result<(), Fault> {
    let assumes = Flags::NO_UNSIGNED_WRAP | Flags::DISJOINT;
    let is_modest = |node: &Node| !node.flags.intersects(assumes) && !assumes_finite(node);
    require(planned(blocked).all(is_modest), Fault::Flags)?;
    let has_disjoint = problem.graph.nodes().any(|(_, node)| node.flags.contains(Flags::DISJOINT));
    match all_trials(problem, blocked, true) {
        Err(_) if has_disjoint => all_trials(problem, blocked, false),
        verdict => verdict,
    }
}

/// The new operations that are not copies.
fn planned(blocked: &Blocked) -> impl Iterator<Item = &Node> {
    blocked.operations().map(|id| &blocked.graph[id]).filter(|node| node.origin.is_none())
}

fn all_trials(problem: &Problem, blocked: &Blocked, disjoint_adds: bool) -> Result<(), Fault> {
    let graph = &problem.graph;
    let size = u64::from(blocked.shape.iterations);
    let least = blocked.least_trips - blocked.warm_up.unwrap_or(0);
    let mut trial = Trial {
        problem,
        blocked,
        dice: Dice { seed: 0, texture: Texture::Any, disjoint_adds },
        trips: u64::from(least).next_multiple_of(size) + size,
        most_blocks: None,
        overlap: None,
    };
    while !trial.run()? {
        trial.dice.seed += 1;
        require(trial.dice.seed < ATTEMPTS, Fault::NeverRuns)?;
    }

    let makes = |operator| planned(blocked).any(|it| it.op == Op::Join(operator) && it.ty.is_int());
    let multiplies = |phi: &Id| graph[graph.feeds[phi].from].op == Op::Join(Operator::Mul);
    let masks = |phi: &Id| graph[graph.feeds[phi].from].op == Op::Join(Operator::And);
    let is_dense = graph.phis().iter().any(|phi| multiplies(phi) || masks(phi));
    for (texture, is_needed) in [(Texture::Sparse, makes(Operator::Or)), (Texture::Dense, is_dense)]
    {
        if is_needed {
            Trial { dice: Dice { texture, ..trial.dice }, most_blocks: Some(2), ..trial }.run()?;
        }
    }
    for overlap in overlaps(problem, size as i64) {
        Trial { overlap: Some(overlap), most_blocks: Some(1), ..trial }.run()?;
    }
    Ok(())
}

/// The first access starts this many bytes after the second.
type Overlap<'a> = (&'a Access, &'a Access, i64);

/// Places for arrays that may alias, such that they meet at either end of a block.
fn overlaps(problem: &Problem, size: i64) -> Vec<Overlap<'_>> {
    let pairs =
        problem.may_alias.iter().map(|&(a, b)| (&problem.accesses[a], &problem.accesses[b]));
    let mut pairs: Vec<_> = pairs.filter(|(a, b)| a.family != b.family).collect();
    pairs.dedup_by_key(|(a, b)| (a.family, b.family));
    let step = |access: &Access| access.step.unwrap_or(0);
    let mut overlaps = Vec::new();
    for (a, b) in pairs.into_iter().take(MOST_OVERLAPS) {
        let gaps = [0, (size - 1) * step(b), (1 - size) * step(a)];
        overlaps.extend(gaps.map(|gap| (a, b, gap)));
    }
    overlaps
}

#[derive(Clone, Copy)]
struct Trial<'a> {
    problem: &'a Problem,
    blocked: &'a Blocked,
    dice: Dice,
    /// The iteration that leaves, counting from one after the warm-up, where inputs decide that.
    trips: u64,
    /// Where to stop short of the whole loop.
    most_blocks: Option<u64>,
    overlap: Option<Overlap<'a>>,
}

impl<'a> Trial<'a> {
    /// Returns whether the guards let the blocks run.
    fn run(&self) -> Result<bool, Fault> {
        let Self { problem, blocked, .. } = *self;
        let mut world = self.world()?;
        let warm_up = u64::from(blocked.warm_up.unwrap_or(0));
        let mut old = Original::new(&mut world, warm_up)?;
        let mut new = match warm_up {
            0 => Run::new(&blocked.graph),
            _ => Run::after(&blocked.graph, &world, &mut old.run)?,
        };
        old.iterate(&mut world)?;
        for (section, guard) in
            [(&blocked.entry, blocked.is_long), (&blocked.setup, blocked.is_safe)]
        {
            new.section(&world, section)?;
            if !new.holds(&world, guard)? {
                return Ok(false);
            }
        }
        let size = u64::from(blocked.shape.iterations);
        let ending =
            new.blocks(&world, blocked, self.most_blocks.unwrap_or(self.trips / size + 1))?;
        new.section(&world, &blocked.join)?;
        while old.iterations < warm_up + ending.blocks * size {
            old.iterate(&mut world)?;
        }

        let mut passing = old.within_limits;
        for &count in &problem.counts {
            passing = passing.min(old.run.value(&world, count)?[0] as u64);
        }
        let has_left = passing < old.iterations;
        let may_leave = problem.leaves_at_end && problem.leaves_only_state;
        let is_done =
            ending.is_counted && blocked.is_done.is_some() && new.holds(&world, blocked.is_done)?;
        require(new.holds(&world, blocked.has_begun)?, Fault::Count)?;
        require(has_left == is_done, Fault::Count)?;
        require(!has_left || may_leave && passing + 1 == old.iterations, Fault::Count)?;

        for &phi in problem.graph.phis() {
            let (_, resume) = blocked.resume.iter().find(|it| it.0 == phi).ok_or(Fault::Value)?;
            require(new.value(&world, *resume)? == old.run.value(&world, phi)?, Fault::Value)?;
        }
        require(new.memory.exits == old.run.memory.exits, Fault::Exits)?;
        if self.most_blocks.is_none() {
            check_reads(&old.run, &new)?;
        }
        // The iteration that must follow makes up for a store that each one overwrites.
        if problem.leaves_at_end && !is_done {
            let mut rest = old.clone();
            rest.run.memory = new.memory;
            rest.iterate(&mut world)?;
            old.iterate(&mut world)?;
            new.memory = rest.run.memory;
        }
        require(new.memory.has_contents_of(&old.run.memory), Fault::Writes).map(|()| true)
    }

    fn world(&self) -> Result<World<'a>, Fault> {
        let (problem, graph) = (self.problem, &self.problem.graph);
        let bases = (1..=problem.accesses.len() as i64).map(|family| family * FAR).collect();
        let (chosen, pointers) = Default::default();
        let mut world = World { problem, dice: self.dice, chosen, bases, pointers };
        if let Some((a, b, gap)) = self.overlap {
            world.bases[a.family] = world.start(b) + gap - a.offset;
        }

        let warm_up = u64::from(self.blocked.warm_up.unwrap_or(0));
        let most = problem.most_trips.map_or(u64::MAX, u64::from);
        let passing = u128::from((self.trips + warm_up).min(most) - 1);
        let is_input = |id: &Id| graph[*id].op == Op::Input;
        world
            .chosen
            .extend(problem.counts.iter().copied().filter(is_input).map(|id| (id, passing)));
        for limit in problem.limits.iter().filter(|it| is_input(&it.limit)) {
            let mut original = Original::new(&mut world, 0)?;
            original.iterate(&mut world)?;
            let first = original.run.value(&world, limit.counter)?[0];
            let steps = (self.trips + warm_up) as i128 - 1 - i128::from(limit.comparison.or_equal);
            world
                .chosen
                .insert(limit.limit, first.wrapping_add_signed(steps * i128::from(limit.step)));
        }
        Ok(world)
    }
}

/// The blocks may read only what the original does, and only once they have passed the same exits.
fn check_reads(old: &Run, new: &Run) -> Result<(), Fault> {
    let is_allowed = |(place, tested)| old.memory.reads.get(place).is_some_and(|it| it <= tested);
    require(new.memory.reads.iter().all(is_allowed), Fault::Reads)
}
