//! Puts together a nest's two routines: its gate, and what runs one group.

use super::buffer::{Buffer, Slot};
pub use super::group::Given;
use super::group::Group;
use super::loops::Loops;
use super::request::{Request, Sizes};
use super::rows::Rows;
use super::sums::loose_sums;
use super::{guards, masked};
use crate::plan::assumptions::affine::Affine;
use crate::plan::assumptions::independence::Independence;
use crate::plan::operations::routine::{Purpose, Routine};
use crate::plan::problem::trace::{Ending, Item, Trace};
use crate::plan::{Id, Op, Operator, Refusal};

/// Accesses that step by at most this many bytes suit a loop vectoriser.
const NEAR: i64 = 32;

/// A nest whose lanes can be told to be independent.
pub struct Candidate {
    pub trace: Trace,
    pub facts: Independence,
    pub rows: Rows,
    pub given: Given,
}

#[derive(Clone)]
pub struct Joint {
    pub routine: Routine,
    pub buffer: Buffer,
    /// The head values that it keeps for itself.
    pub held: Vec<Id>,
}

impl Candidate {
    pub fn new(mut trace: Trace) -> Result<Self, Refusal> {
        let (facts, given) = (Independence::new(&mut trace)?, Given::new(&mut trace));
        Ok(Self { rows: Rows::new(&trace, &facts), trace, facts, given })
    }

    /// Whether a plain reduction is better left to a loop vectoriser: each access stays where it is, or
    /// walks over neighbours. It takes floats at any constant step, and they then err less than here.
    pub fn suits_vectorizer(&self, place: usize) -> bool {
        let has_floats = !loose_sums(&self.trace, place).is_empty();
        let (trace, inner) = (&self.trace, &self.trace.loops[place]);
        let is_near = |item: &Item| match *item {
            Item::Do(id) => {
                let step = self
                    .facts
                    .address(trace, id)
                    .and_then(|it| it.constant_step(trace, inner.counter));
                step.is_some_and(|it| has_floats || it.abs() <= NEAR)
            }
            Item::Loop(_) => false,
        };
        inner.body.iter().all(is_near)
    }

    /// Whether some lane loads what its neighbour does in another inner iteration.
    pub fn slides(&self) -> bool {
        let trace = &self.trace;
        let slides = |address: &Affine| {
            let step =
                |counter| address.constant_step(trace, counter).filter(|&it| it != 0).map(i64::abs);
            step(trace.iteration)
                .is_some_and(|stride| trace.loops.iter().any(|it| step(it.counter) == Some(stride)))
        };
        self.facts.addresses.values().any(slides)
    }

    /// A routine with one layout, or with a second for fewer lanes than the first takes.
    pub fn assemble(&self, requests: &[Request]) -> Result<Joint, Refusal> {
        // Only the joint loops show what the survey must keep for them.
        let draft = self.compose(requests, &[])?;
        if draft.held.is_empty() { Ok(draft) } else { self.compose(requests, &draft.held) }
    }

    /// A routine that returns one if the nest seems worth a first group. It has no buffer. Rows
    /// from main memory may need `far_trips` inner iterations.
    pub fn gate(&self, sizes: &Sizes, far_trips: Option<u32>) -> Routine {
        let mut group = Group::new(&self.trace, &self.facts, self.given, Buffer::new(0));
        // Most small nests end at this first test.
        let length = group.length(&self.trace.items);
        length.inspect(|&it| require_at_least(&mut group, it, sizes.least_trips()));
        let available = group.available;
        require_at_least(&mut group, available, sizes.least_lanes());
        if length.is_none() && !self.trace.may_pass {
            group.common_head();
        }
        if let Some(length) = group.length(&self.trace.items) {
            sizes.require(&mut group, available, length);
            far_trips.inspect(|&it| self.rows.require_cached(&mut group, length, it));
        }
        let open = group.code.program.index(1);
        group.code.finish(open)
    }

    fn compose(&self, requests: &[Request], held: &[Id]) -> Result<Joint, Refusal> {
        let Self { trace, facts, given, .. } = self;
        let most_lanes = requests.iter().map(|it| it.layout.iterations).fold(0, u32::max);
        let mut group = Group::new(trace, facts, *given, Buffer::new(most_lanes));
        let (available, fewest) = (group.available, &requests[requests.len() - 1]);
        let has_enough = group.code.program.is_at_least(available, fewest.sizes.least_lanes());
        group.require(has_enough, Purpose::Safety);
        let is_for = |group: &mut Group, it: &Request| {
            group.code.program.is_at_least(available, it.sizes.least_lanes())
        };
        group.lanes = take(&mut group, fewest);
        for request in requests.iter().rev().skip(1) {
            let (is_it, lanes) = (is_for(&mut group, request), take(&mut group, request));
            group.lanes = group.code.program.select(is_it, lanes, group.lanes);
        }
        if let Some(place) = trace.unfinished().filter(|_| trace.may_pass) {
            // An iteration that passes starts at the beginning, and has nothing to spoil.
            let none = group.code.program.index(0);
            let watches = (0..facts.watches.len())
                .flat_map(|it| [Slot::WatchStart(it), Slot::WatchLength(it)]);
            watches.chain([Slot::Entry(place)]).for_each(|slot| group.keep_word(slot, none));
        }

        group.common_head();
        guards::early(&mut group)?;
        let mut places = [trace.joint_loops(), guards::counted_loops(&group)].concat();
        places.retain(|&it| trace.loops[it].count.is_some());
        places.sort();
        places.dedup();
        group.survey(held, &places);
        guards::late(&mut group);
        let (length, lanes) = (group.length(&trace.items), group.lanes);
        for (place, request) in requests.iter().enumerate() {
            let is_last = place == requests.len() - 1;
            let is_it = is_for(&mut group, request);
            (!is_last).then(|| group.code.open_if(is_it));
            length.inspect(|&it| request.sizes.require(&mut group, lanes, it));
            joint_loops(&mut group, request)?;
            (!is_last).then(|| group.code.close_if(is_it, lanes));
        }
        Ok(Joint { routine: group.code.finish(lanes), buffer: group.buffer, held: group.held })
    }
}

/// Composes the joint loops in one layout, and keeps their results.
fn joint_loops(group: &mut Group, request: &Request) -> Result<(), Refusal> {
    let (trace, mut loops) = (group.trace, Loops::new(group, request.layout));
    let mut outputs = trace.outputs();
    for &item in &trace.items {
        match (item, trace.ending) {
            (Item::Loop(place), Ending::Masked(stays)) if trace.unfinished() == Some(place) => {
                masked::compose(&mut loops, place, stays, request);
                outputs.truncate(trace.results.len());
            }
            _ => loops.item(item, None),
        }
    }
    for id in outputs {
        let parts = loops.lanes.parts(id);
        loops.lanes.keep(id, &parts);
    }
    if loops.lanes.is_unfit { Err(Refusal::CannotCopy) } else { Ok(()) }
}

/// How many of the available lanes a layout takes. It leaves none over, or enough for itself.
fn take(group: &mut Group, Request { layout, sizes, .. }: &Request) -> Id {
    let least_lanes = sizes.least_lanes();
    let (available, program) = (group.available, &mut group.code.program);
    let most = program.index(layout.iterations);
    if layout.iterations < 2 * least_lanes {
        return program.join(Operator::UMin, available, most);
    }
    let spare = program.plus(available, -i64::from(least_lanes));
    let (fits, share) =
        (program.binary(Op::AT_LEAST, most, available), program.join(Operator::UMin, spare, most));
    program.select(fits, available, share)
}

fn require_at_least(group: &mut Group, value: Id, least: u32) {
    let holds = group.code.program.is_at_least(value, least);
    group.require(holds, Purpose::Profit);
}
