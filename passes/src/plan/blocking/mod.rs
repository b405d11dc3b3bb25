//! Runs a loop's linear recurrences many iterations at a time.
//!
//! ```text
//! for i in 0..n                  for i in (0..n).step_by(K)
//!     h = 31 * h + c[i]    =>        lanes = 31^K * lanes + c[i..i + K]
//!                                h = sum of 31^(K - 1 - j) * lanes[j]
//! ```
//!
//! Sums, hashes, generators, checksums and filters all have the form `state' = A * state + b(i)`
//! with an invariant matrix `A`. [`system`] finds that form, [`lookahead`] or [`floats`] rewrites
//! it so that each value depends only on one `K` iterations back, and [`block`] then runs `K`
//! iterations side by side. Every block size and width is built and costed, and the best is kept if
//! it wins.

mod algebra;
mod assemble;
mod block;
mod body;
mod cascade;
mod count;
mod floats;
mod hazards;
mod linear;
mod lookahead;
mod modular;
mod narrow;
mod problem;
mod program;
mod promote;
mod recurrences;
mod shape;
mod system;

use log::debug;

pub use assemble::Blocked;
pub use problem::{Exit, Limit, Problem};

use self::body::Body;
use self::shape::{Shape, shapes};
use self::system::{Mode, System};
use super::{Id, Machine, Refusal, Type, tree};

/// The most operations in a loop that is considered, and in the code that is added for it.
pub const LARGEST_BODY: usize = 400;
const LARGEST_GROWTH: usize = 700;
/// No blocked loop adds fewer operations than this.
pub const SMALLEST_GROWTH: usize = 10;
/// How many times faster a long run must get, since the model is not exact and code is not free.
const LEAST_SPEEDUP: f64 = 1.3;
/// The trip count that shapes are compared at, if nothing bounds it.
const LONG_RUN: u32 = 3000;
/// And for the tail: what large blocks leave over, and runs that are too short for one.
const TAIL_RUN: u32 = 24;
/// Floats have larger blocks, and a dearer set-up.
const FLOAT_TAIL_RUN: u32 = 48;
/// What each added operation counts for, in cycles of a long run.
const PRICE_OF_SIZE: f64 = 0.5;
/// The cycles of loop control that unrolling takes off an iteration of the original.
const LOOP_CONTROL: f64 = 0.5;

/// Which loops are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Those that the loop vectoriser cannot do.
    BeforeVectorizer,
    /// The plain accumulators that it left serial.
    AfterVectorizer,
    Only,
}

/// A loop whose recurrences are linear. Finding that out is cheap beside trying every shape.
pub struct Candidate<'a> {
    body: Body<'a>,
    systems: Vec<System>,
    machine: Machine<'a>,
    /// The cycles of an iteration if it is not blocked.
    before: f64,
}

impl<'a> Candidate<'a> {
    pub fn new(problem: &'a Problem, machine: Machine<'a>, stage: Stage) -> Result<Self, Refusal> {
        if problem.graph.order.len() > LARGEST_BODY {
            return Err(Refusal::TooLarge);
        }
        let hardware = machine.hardware.expect("blocking needs a processor to plan for");
        let types = || problem.graph.order.iter().map(|&id| problem.graph[id].ty);
        // Blocks count their iterations in 64 bits.
        if types().any(|ty| machine.emulates(ty)) || hardware.widest_product < Type::INDEX.bits() {
            return Err(Refusal::Emulated);
        }
        // Even a block of scalars would be put in vectors, by LLVM's SLP vectoriser.
        if hardware.has_inexact_vectors && types().any(Type::is_float) {
            return Err(Refusal::InexactVectors);
        }
        let (body, systems) = read(problem, machine)?;
        let is_plain = problem.exits.is_empty()
            && body.serial.is_none()
            && systems.iter().all(System::is_plain);
        match (stage, is_plain) {
            (Stage::BeforeVectorizer, true) => return Err(Refusal::LeftToVectorizer),
            (Stage::AfterVectorizer, false) => return Err(Refusal::NothingToSay),
            _ => {}
        }
        for system in systems.iter().filter(|system| system.algebra.rounds()) {
            floats::admit(&body, system, &systems)?;
        }
        // Such a loop parses a number, and ends before its first digits have been shifted out.
        if !problem.exits.is_empty() && systems.iter().all(|system| system.forgets(&body.program)) {
            return Err(Refusal::TooShort);
        }
        let bounds = tree::bounds_after(&problem.graph, machine);
        if is_plain && bounds.recurrence < LEAST_SPEEDUP * bounds.throughput {
            return Err(Refusal::ThroughputBound);
        }
        let before = bounds.recurrence.max(bounds.throughput - LOOP_CONTROL);
        Ok(Self { body, systems, machine, before })
    }

    /// The faster loop that should run ahead of this one, adding at most `budget` operations.
    pub fn plan(&self, budget: usize) -> Result<Blocked, Refusal> {
        let Self { ref body, ref systems, machine, before } = *self;
        let hardware = machine.hardware.expect("blocking needs a processor to plan for");
        let problem = body.problem;
        let has_floats = systems.iter().any(|system| system.algebra.rounds());
        let tail_run = if has_floats { FLOAT_TAIL_RUN } else { TAIL_RUN };
        let (known, longest) = if problem.is_tail {
            (problem.most_trips, tail_run)
        } else {
            (problem.usual_trips, LONG_RUN)
        };
        let trips = known.unwrap_or(longest).min(longest);
        let mut refusal = Refusal::TooShort;
        let mut faster = Vec::new();
        for shape in shapes(body, systems, hardware).filter(|shape| shape.iterations <= trips) {
            let trial = assemble::assemble(body, systems, machine, shape, before);
            let trial = trial.inspect(|it| {
                debug!("{shape:?}: {before:.2} -> {:.2}, from {}", it.after, it.least_trips)
            });
            let why = match trial {
                Ok(it) if it.after * LEAST_SPEEDUP > before => Refusal::ThroughputBound,
                Ok(it) if it.size() > budget.min(LARGEST_GROWTH) => Refusal::TooLarge,
                Ok(it) => {
                    faster.push(it);
                    Refusal::TooShort
                }
                Err(why) => why,
            };
            if matches!(refusal, Refusal::TooShort | Refusal::ThroughputBound) {
                refusal = why;
            }
        }
        // What is left over is nothing beside a run that is known to be long.
        let is_long = problem.profiled_trips.is_some_and(|trips| trips > LONG_RUN);
        let small = faster.iter().filter(|it| it.shape.iterations <= tail_run);
        let tail = best_for(small, tail_run, None).filter(|_| problem.exits.is_empty() && !is_long);
        let repaid = faster.iter().filter(|it| it.least_trips <= trips);
        // Integer blocks gain too little from being larger to be worth losing the middling runs.
        let best = best_for(repaid, trips, tail.filter(|_| has_floats));
        let mut best = best.ok_or(body.serial.unwrap_or(refusal))?.clone();
        let (warm_up, size) = (best.warm_up.unwrap_or(0), best.shape.iterations);
        let is_exact = problem.fixed_trips().is_some_and(|trips| trips % size == warm_up % size);
        if size > tail_run && !is_exact {
            // Floats that the tail declines would get a copy of the original, which LLVM may round
            // otherwise. So only blocks lead there.
            let first = |tail: &Blocked| if has_floats { u32::MAX } else { tail.least_trips };
            best.least_tail = tail.map(|tail| first(tail).min(best.least_trips));
        }
        Ok(best)
    }
}

/// The loop's template and its linear systems. The original runs first if an early exit may end it
/// soon, or if a system needs that.
fn read<'a>(problem: &'a Problem, machine: Machine) -> Result<(Body<'a>, Vec<System>), Refusal> {
    let read = |warms_up| {
        let mut body = promote::promote(problem, warms_up)?;
        system::find(&mut body, machine).map(|systems| (body, systems))
    };
    match read(!problem.exits.is_empty())? {
        (body, systems) if !body.warms_up && systems.iter().any(|it| it.warm_up > 0) => read(true),
        found => Ok(found),
    }
}

/// The loop that is fastest over about `trips` iterations, if that gains enough. What it leaves
/// over is costed as if `tail` ran it, or else the original.
fn best_for<'a>(
    loops: impl Iterator<Item = &'a Blocked>,
    trips: u32,
    tail: Option<&Blocked>,
) -> Option<&'a Blocked> {
    let share = f64::from(trips) / f64::from(LONG_RUN);
    let score =
        |it: &Blocked| it.cycles_for(trips, tail) + PRICE_OF_SIZE * share * it.size() as f64;
    let (best, score) = loops.map(|it| (it, score(it))).min_by(|a, b| a.1.total_cmp(&b.1))?;
    (score * LEAST_SPEEDUP < best.before * f64::from(trips)).then_some(best)
}

/// The header phis that are part of a linear recurrence, each with whether it only accumulates.
pub fn linear_phis(problem: &Problem, machine: Machine) -> Vec<(Id, bool)> {
    let systems = read(problem, machine).map(|(_, systems)| systems);
    let phis = |system: System| {
        let accumulates = system.mode == Mode::Reduce && system.is_identity;
        system.phis.into_iter().map(move |phi| (phi, accumulates))
    };
    systems.into_iter().flatten().flat_map(phis).collect()
}
