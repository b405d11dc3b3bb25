//! Checks a fast path by running it beside the original.
//!
//! One trial runs a whole loop that is just long enough for every stage. Others use values that suit
//! the loop's operators. The rest break each assumption in turn: the guards must then refuse, or the
//! results agree all the same. What scalar evolution and alias analysis say is believed.

use super::rules::{assumes_finite, require};
use super::trial::{Breach, Trial};
use crate::plan::operations::interpret::{Dice, Texture};
use crate::plan::problem::memory::Access;
use crate::plan::problem::{Premise, Problem};
use crate::plan::strategies::fast_path::{FastPath, Finish};
use crate::plan::{Fault, Flags, Id, Node, Op, Operator};

/// How often to draw values in search of some that pass the guards.
const ATTEMPTS: u64 = 12;
/// How many pairs of arrays that move together are made to overlap. Each costs a block.
const MOST_OVERLAPS: usize = 2;

/// Whether `path` may take over the loop of `problem` after `warm_up` iterations.
pub fn fast_path(problem: &Problem, path: &FastPath, warm_up: u32) -> Result<(), Fault> {
    let assumes = Flags::NO_UNSIGNED_WRAP | Flags::DISJOINT;
    let is_modest = |node: &Node| !node.flags.intersects(assumes) && !assumes_finite(node);
    require(planned(path).all(is_modest), Fault::Flags)?;
    require(path.elapsed.is_some() == (warm_up > 0), Fault::Count)?;

    let size = path.stages[0].layout.iterations;
    let trips = path.stages.iter().map(|stage| stage.least_trips).sum::<u32>() + size;
    let trips = trips + u32::from(path.finish == Finish::Never);
    let trial = |disjoint_adds| Trial {
        problem,
        path,
        dice: Dice { seed: 0, texture: Texture::Any, disjoint_adds },
        warm_up: warm_up.into(),
        trips: trips.into(),
        most_blocks: None,
        breach: None,
    };
    let has_disjoint = problem.graph.nodes().any(|(_, node)| node.flags.contains(Flags::DISJOINT));
    match all_trials(trial(true)) {
        Err(_) if has_disjoint => all_trials(trial(false)),
        verdict => verdict,
    }
}

/// The new operations that are not copies.
fn planned(path: &FastPath) -> impl Iterator<Item = &Node> {
    path.operations().map(|id| &path.graph[id]).filter(|node| node.origin.is_none())
}

fn all_trials(mut trial: Trial) -> Result<(), Fault> {
    let Trial { problem, path, .. } = trial;
    while !trial.run()? {
        trial.dice.seed += 1;
        require(trial.dice.seed < ATTEMPTS, Fault::NeverRuns)?;
    }
    if let [main, tail] = &path.stages[..] {
        Trial { trips: tail.least_trips.min(main.least_trips - 1).into(), ..trial }.run()?;
    }
    if path.finish == Finish::Never {
        // Blocks could reach the end of this run, and must still leave its last iteration.
        let size = u64::from(path.stages[0].layout.iterations);
        Trial { trips: trial.trips.next_multiple_of(size), ..trial }.run()?;
    }
    for texture in textures(problem, path) {
        Trial { dice: Dice { texture, ..trial.dice }, most_blocks: Some(2), ..trial }.run()?;
    }

    let unequal = problem.premises.iter().filter(|it| matches!(it, Premise::Equal(..)));
    let breaches = unequal.map(|&it| Breach::Premise(it));
    for breach in breaches.chain(problem.checks.iter().map(|it| Breach::Check(it.condition))) {
        require(!Trial { breach: Some(breach), ..trial }.run()?, Fault::Guard)?;
    }
    let (together, apart): (Vec<_>, Vec<_>) = rivals(problem).partition(|[a, b]| a.step == b.step);
    for pair in together.into_iter().take(MOST_OVERLAPS) {
        let size = path.stages[0].layout.iterations.into();
        meet(Trial { most_blocks: Some(1), ..trial }, pair, size)?;
    }
    apart.into_iter().try_for_each(|pair| meet(trial, pair, trial.trips as i64))
}

/// The kinds of integers that would show a fault where random ones might not.
fn textures(problem: &Problem, path: &FastPath) -> impl Iterator<Item = Texture> {
    let graph = &problem.graph;
    let ors = planned(path).any(|it| it.op == Op::Join(Operator::Or) && it.ty.is_int());
    let absorbs = |phi: &Id| {
        matches!(graph[graph.feeds[phi].from].op, Op::Join(Operator::Mul | Operator::And))
    };
    let tests =
        graph.order.iter().map(|&id| &graph[id]).filter(|it| matches!(it.op, Op::Compare(_)));
    let tests_data = tests.clone().count() > problem.counts.len() + problem.limits.len();
    let mut constants = tests.filter_map(|test| graph[test.operands[1]].int_value());
    let among = Texture::Among(std::array::from_fn(|_| constants.next().unwrap_or(1)));
    let is_dense = graph.phis().iter().any(absorbs);
    let textures = [(Texture::Sparse, ors), (Texture::Dense, is_dense), (among, tests_data)];
    textures.into_iter().filter(|it| it.1).map(|it| it.0)
}

/// For each two families that may alias, two of their accesses.
fn rivals(problem: &Problem) -> impl Iterator<Item = [&Access; 2]> {
    let mut seen = Vec::new();
    let pairs = problem.may_alias.iter().map(|&(a, b)| [a, b].map(|it| &problem.accesses[it]));
    pairs.filter(move |[a, b]| {
        let families = (a.family.min(b.family), a.family.max(b.family));
        a.family != b.family && !seen.contains(&families) && (seen.push(families), true).1
    })
}

/// Has two accesses meet at either end of so many iterations.
fn meet<'a>(trial: Trial<'a>, [a, b]: [&'a Access; 2], iterations: i64) -> Result<(), Fault> {
    let reach = |access: &Access| (iterations - 1) * access.step.unwrap_or(0);
    let mut gaps = vec![reach(b), 0, -reach(a)];
    gaps.dedup();
    let run = |gap| Trial { breach: Some(Breach::Overlap(a, b, gap)), ..trial }.run().map(drop);
    gaps.into_iter().try_for_each(run)
}
