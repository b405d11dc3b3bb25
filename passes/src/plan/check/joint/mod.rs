//! Checks a nest's routine by running one group beside the original's iterations.
//!
//! Arrays lie far apart in some trials, and on top of each other in the rest. Whenever the routine
//! accepts a group, its lanes must be independent, it must read nothing new, and its results must be
//! the original's.

mod dependence;
mod original;
mod run;
mod world;

use self::world::{Placing, World};
use super::rules::require;
use crate::plan::problem::trace::{Ending, Trace};
use crate::plan::strategies::joint::assemble::{Candidate, Joint};
use crate::plan::strategies::joint::buffer::{self, Slot};
use crate::plan::strategies::joint::request::Request;
use crate::plan::{Fault, Id};

/// How often to draw values in search of some that pass the guards.
const ATTEMPTS: u64 = 48;
/// The bytes within which all arrays start, in the trials that let them overlap.
const CROWDS: [u64; 3] = [4, 64, 1 << 10];

/// Fails with [`Fault::NeverRuns`] if the guards seem never to pass, which is no bug.
pub fn joint(candidate: &Candidate, joint: &Joint, requests: &[Request]) -> Result<(), Fault> {
    for request in requests {
        // Parts overlap in a group that is not full, and a first group may be special.
        let (most, least) = (request.layout.iterations, request.sizes.least_lanes());
        let world = |seed| World {
            candidate,
            seed,
            placing: Placing::Apart,
            lanes: if seed < ATTEMPTS / 2 { least.max(most - 1) } else { least },
            done: 6,
        };
        let mut attempts = (0..ATTEMPTS).map(world).map(|it| Ok(trial(&it, joint)?.then_some(it)));
        let found = attempts.find_map(Result::transpose).ok_or(Fault::NeverRuns)??;
        trial(&World { lanes: least, done: 0, ..found }, joint)?;
        for crowd in CROWDS.into_iter().filter(|_| !candidate.trace.rivals.is_empty()) {
            trial(&World { placing: Placing::Within(crowd), lanes: least, ..found }, joint)?;
        }
    }
    Ok(())
}

/// Returns whether the routine accepted the group.
fn trial(world: &World, joint: &Joint) -> Result<bool, Fault> {
    let trace = &world.candidate.trace;
    let run = run::run(world, &joint.routine)?;
    let word = |slot| joint.buffer.offset(slot).and_then(|it| run.buffer.get(&it)).map(|it| it[0]);
    let entries = Vec::from_iter((0..trace.loops.len()).map(|place| word(Slot::Entry(place))));
    if run.lanes == 0 || trace.may_pass && entries[0] == Some(0) {
        return require(run.lanes <= 1 && run.stores.is_empty(), Fault::Writes).map(|()| false);
    }
    require(run.lanes <= world.lanes.into(), Fault::Count)?;

    let lanes = original::run(world, run.lanes, &entries)?;
    let mut watched = Vec::new();
    for (place, (store, _)) in world.candidate.facts.watches.iter().enumerate() {
        let bounds = word(Slot::WatchStart(place)).zip(word(Slot::WatchLength(place)));
        watched.push((*store, bounds.ok_or(Fault::Guard)?));
    }
    dependence::check(trace, &lanes, &watched)?;

    let readers = &lanes[..if trace.is_speculative { 1 } else { lanes.len() }];
    let is_old = |read| readers.iter().any(|lane| lane.reads.contains(read));
    require(run.reads.iter().all(is_old), Fault::Reads)?;
    let stores = lanes.iter().flat_map(|lane| lane.stores.clone()).collect();
    require(run.stores == stores, Fault::Writes)?;
    for (number, lane) in (0..).zip(&lanes) {
        let kept = |id: Id| {
            let offset = joint.buffer.offset(Slot::Lanes(id))?
                + number * buffer::stride(trace.graph()[id].ty);
            run.buffer.get(&offset).cloned()
        };
        let found: Option<Vec<_>> = trace.outputs().into_iter().map(kept).collect();
        require(found.is_some_and(|it| agrees(trace, &it, &lane.outputs)), Fault::Value)?;
    }
    Ok(true)
}

/// A masked lane may have stopped at any iteration, and another only at the one that was named.
fn agrees<T: PartialEq>(trace: &Trace, found: &T, history: &[T]) -> bool {
    match trace.ending {
        Ending::Masked(_) => history.contains(found),
        _ => history.last() == Some(found),
    }
}
