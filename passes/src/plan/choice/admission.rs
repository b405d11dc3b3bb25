//! Reads a loop for the strategies, or refuses it before any layout is tried.

use super::profit::SHORT_RUN;
use super::situation::{Situation, Subject};
use crate::plan::algebras::system::{Mode, System};
use crate::plan::assumptions::promote::promote;
use crate::plan::assumptions::template::Start;
use crate::plan::problem::Problem;
use crate::plan::strategies::candidate::Candidate;
use crate::plan::timing::{Bounds, Timing};
use crate::plan::{Feed, Flags, Id, Machine, Op, Refusal, Traits, Type, tree};

/// The most operations in a loop that is considered.
pub const LARGEST_BODY: usize = 400;

/// The ways to read a loop that may lead to a fast path.
pub struct Admitted<'a> {
    /// With its linear recurrences in blocks.
    pub linear: Result<Candidate<'a>, Refusal>,
    /// With its recurrences as they are, but out of memory.
    pub serial: Option<Candidate<'a>>,
    /// An iteration as it would be without a fast path.
    pub before: Bounds,
}

pub fn admit<'a>(problem: &'a Problem, situation: Situation) -> Result<Admitted<'a>, Refusal> {
    let Situation { machine, subject, .. } = situation;
    check_target(problem, machine)?;
    // Only a warm-up can tell that a run of unknown length is long.
    let start = match subject {
        Subject::Version { original_is_counted: false } => Start::AfterWarmUp,
        _ if problem.exits.is_empty() => Start::Entry,
        _ => Start::AfterWarmUp,
    };
    let linear = Candidate::linear(problem, machine, start).and_then(|candidate| {
        check_turn(&candidate, situation)?;
        candidate.admit_floats()?;
        check_length(&candidate)?;
        Ok(candidate)
    });
    let serial = serial(problem, situation, start);
    // Plain sums in a few cells are most likely the start of a long row, which LLVM vectorises.
    if subject != Subject::Original
        && problem.premises.is_empty()
        && serial.as_ref().is_some_and(adds_to_cells)
    {
        return Err(Refusal::LeftToVectorizer);
    }
    if let (Err(refusal), None) = (&linear, &serial) {
        return Err(*refusal);
    }
    Ok(Admitted { linear, serial, before: before(problem, situation) })
}

/// The header phis that are part of a linear recurrence, each with whether it only accumulates.
pub fn linear_phis(problem: &Problem, machine: Machine) -> Vec<(Id, bool)> {
    let candidate = Candidate::linear(problem, machine, Start::Entry);
    let phis = |system: System| {
        let accumulates = system.mode == Mode::Reduce && system.is_identity;
        system.phis.into_iter().map(move |phi| (phi, accumulates))
    };
    candidate.into_iter().flat_map(|it| it.systems.linear).flat_map(phis).collect()
}

fn check_target(problem: &Problem, machine: Machine) -> Result<(), Refusal> {
    let hardware = machine.hardware.expect("a fast path needs a processor to plan for");
    let types = || problem.graph.order.iter().map(|&id| problem.graph[id].ty);
    if problem.graph.order.len() > LARGEST_BODY {
        Err(Refusal::TooLarge)
    } else if types().any(|ty| machine.emulates(ty)) || hardware.widest_product < Type::INDEX.bits()
    {
        // Blocks count their iterations in 64 bits.
        Err(Refusal::Emulated)
    } else if hardware.has_inexact_vectors && types().any(Type::is_float) {
        // Even a block of scalars would be put in vectors, by LLVM's SLP vectoriser.
        Err(Refusal::InexactVectors)
    } else {
        Ok(())
    }
}

/// LLVM's vectoriser gets the first try at plain reductions, and all else has its turn before that.
fn check_turn(candidate: &Candidate, situation: Situation) -> Result<(), Refusal> {
    let Candidate { template, systems, .. } = candidate;
    let is_plain = systems.serial.is_none()
        && systems.linear.iter().all(System::is_plain)
        && template.elapsed.is_none()
        && template.write_backs.is_empty()
        && situation.subject == Subject::Original;
    match situation.downstream {
        it if is_plain && it.vectorizers => Err(Refusal::LeftToVectorizer),
        it if !is_plain && it.back_end => Err(Refusal::NothingToSay),
        _ => Ok(()),
    }
}

/// A loop with an early exit that soon forgets its inputs is parsing a number, and ends by then.
fn check_length(Candidate { template, systems, .. }: &Candidate) -> Result<(), Refusal> {
    let forgets = |it: &System| it.memory(&template.program).is_some_and(|it| it <= SHORT_RUN);
    let is_short = !template.problem.exits.is_empty() && systems.linear.iter().all(forgets);
    if is_short { Err(Refusal::TooShort) } else { Ok(()) }
}

/// The loop out of memory, if the original waits for its own stores.
fn serial<'a>(problem: &'a Problem, situation: Situation, start: Start) -> Option<Candidate<'a>> {
    let is_version = situation.subject != Subject::Original;
    let waits = |(id, feed): (&Id, &Feed)| {
        let is_load = problem.graph[*id].op == Op::Load && feed.distance > 0;
        is_load && (is_version || problem.access(*id).step == Some(0))
    };
    (problem.graph.feeds.iter().any(waits) && !situation.downstream.back_end).then_some(())?;
    rounds_alike(problem, situation).then_some(())?;
    let template = promote(problem, start, Feed::IN_FLIGHT).ok()?;
    let has_state = template.program.graph.phis().len() > problem.graph.phis().len();
    has_state.then(|| Candidate::serial(template))
}

/// Whether a serial copy is sure to round as the original does. Under fast-math LLVM groups each
/// chain as suits the code around it, and feedback would magnify the difference.
fn rounds_alike(problem: &Problem, Situation { machine, subject, .. }: Situation) -> bool {
    let graph = &problem.graph;
    let is_loose = |id: Id| graph[id].ty.is_float() && graph[id].flags.contains(Flags::REASSOC);
    match subject {
        Subject::Original => !tree::find(graph, machine).iter().any(|tree| is_loose(tree.root)),
        Subject::Version { .. } => !graph.order.iter().copied().any(is_loose),
    }
}

/// Whether it has cells, and only adds to each.
fn adds_to_cells(Candidate { template, .. }: &Candidate) -> bool {
    let graph = &template.program.graph;
    let adds = |&(_, phi): &(Id, Id)| {
        let next = &graph[graph.feeds[&phi].from];
        let addends = &next.operands[if next.op == Op::MulAdd { 2 } else { 0 }..];
        next.operator().is_some() && addends.contains(&phi)
    };
    !template.write_backs.is_empty() && template.write_backs.iter().all(adds)
}

fn before(problem: &Problem, Situation { machine, subject, .. }: Situation) -> Bounds {
    if subject == Subject::Original {
        return tree::bounds_after(&problem.graph, machine);
    }
    // The original has at least this work, and cannot tell which stores its loads read.
    let mut graph = problem.graph.clone();
    problem.accesses.iter().for_each(|access| graph[access.id].traits -= Traits::FORWARDED);
    Timing::new(&graph, machine, &[]).bounds(&graph, machine)
}
