//! Composes a trace's inner loops for all lanes of a group at once.

use std::iter::zip;

use rustc_hash::FxHashMap;

use super::accesses::Block;
use super::buffer::Slot;
use super::group::Group;
use super::lanes::Lanes;
use super::sums::{self, loose_sums};
use super::tiles::Tiles;
use crate::plan::operations::routine::Over;
use crate::plan::problem::trace::Item;
use crate::plan::strategies::layout::Layout;
use crate::plan::{Id, Op, Operator};

/// For each phi of a loop, one value for all lanes, or one for each part.
pub type State = Vec<Vec<Id>>;

pub struct Loops<'g, 'a> {
    pub lanes: Lanes<'g, 'a>,
    /// For each loop that has a count.
    extents: FxHashMap<usize, Extent>,
}

/// How far the lanes run one loop.
#[derive(Clone, Copy)]
struct Extent {
    /// They run so many iterations at a time up to `whole`, and then single ones up to `end`.
    unrolling: u32,
    whole: Id,
    end: Option<Id>,
    /// Where the serial copy enters.
    entry: Id,
}

/// Also declines a group that is too short for it.
fn extent(group: &mut Group, place: usize, width: u32) -> Extent {
    let (trace, [least, _]) = (group.trace, group.counts[&place]);
    let (inner, program) = (&trace.loops[place], &mut group.code.program);
    let has_sums = !loose_sums(trace, place).is_empty();
    let unrolling = if has_sums {
        sums::TERMS
    } else {
        Tiles::new(trace, group.facts, inner, width).unrolling()
    };
    let (trips, is_complete) = (program.plus(least, 1), trace.unfinished() != Some(place));
    let fixed = inner.count.and_then(|it| trace.constant(it)).map(|it| it.wrapping_add(1));
    // Only a single iteration yields a sum's values as the original has them.
    if is_complete
        && !has_sums
        && (unrolling == 1 || fixed.is_some_and(|it| it % i64::from(unrolling) == 0))
    {
        return Extent { unrolling, whole: trips, end: None, entry: least };
    }
    // Each lane must stop short of the first lane's end by as much as it is ahead.
    let [others, lag] = [program.plus(group.lanes, -1), program.index(group.facts.lag)];
    let ahead = program.join(Operator::Mul, others, lag);
    let [needed, common] = [program.plus(ahead, unrolling), program.binary(Op::Sub, least, ahead)];
    let mask = program.index(-i64::from(unrolling));
    let whole = program.join(Operator::And, common, mask);
    let is_long = program.binary(Op::AT_LEAST, least, needed);
    group.require_or_pass(is_long);
    Extent {
        unrolling,
        whole,
        end: is_complete.then_some(trips),
        entry: if is_complete { least } else { whole },
    }
}

impl<'g, 'a> Loops<'g, 'a> {
    /// A group may decline only before its first store, so all its loops are measured here.
    pub fn new(group: &'g mut Group<'a>, layout: Layout) -> Self {
        let trace = group.trace;
        let counted = trace.joint_loops().into_iter().filter(|&it| trace.loops[it].count.is_some());
        let extents =
            Vec::from_iter(counted.map(|place| (place, extent(group, place, layout.width))));
        extents.iter().for_each(|&(place, it)| group.keep_word(Slot::Entry(place), it.entry));
        Self { lanes: Lanes::new(group, layout), extents: extents.into_iter().collect() }
    }

    /// The state of a loop as it starts.
    pub fn initial(&mut self, place: usize) -> State {
        let trace = self.lanes.trace;
        let first = |&phi: &Id| self.for_phi(phi, trace.graph()[phi].operands[0]);
        trace.loops[place].phis.iter().map(first).collect()
    }

    /// Opens a loop, and returns the phis for its counter and for `state`.
    pub fn open(&mut self, from: Id, state: &State) -> (Id, State) {
        let phis = self.lanes.group.code.open_loop(&[vec![from], state.concat()].concat());
        let mut rest = phis[1..].iter().copied();
        (phis[0], state.iter().map(|it| rest.by_ref().take(it.len()).collect()).collect())
    }

    /// Composes one iteration, and returns the next state.
    pub fn iterate(&mut self, place: usize, state: State, mut block: Option<&mut Block>) -> State {
        let (inner, graph) = (&self.lanes.trace.loops[place], self.lanes.trace.graph());
        zip(&inner.phis, state).for_each(|(&phi, parts)| self.lanes.bind(phi, parts));
        inner.body.iter().for_each(|&item| self.item(item, block.as_deref_mut()));
        inner.phis.iter().map(|&phi| self.for_phi(phi, graph.feeds[&phi].from)).collect()
    }

    fn for_phi(&mut self, phi: Id, id: Id) -> Vec<Id> {
        let lanes = &mut self.lanes;
        if lanes.trace.differs_by_lane(phi) {
            lanes.parts(id)
        } else {
            vec![lanes.scalar(id, 0, 0)]
        }
    }

    pub fn item(&mut self, item: Item, block: Option<&mut Block>) {
        match item {
            Item::Loop(place) => self.counted(place),
            Item::Do(id) if self.lanes.trace.graph()[id].op == Op::Store => self.lanes.store(id),
            Item::Do(id) => {
                let values = self.lanes.produce(id, block);
                self.lanes.bind(id, values);
            }
        }
    }

    fn counted(&mut self, place: usize) {
        let (trace, Extent { unrolling, whole, end, .. }) =
            (self.lanes.trace, self.extents[&place]);
        let (zero, state) = (self.lanes.program().index(0), self.initial(place));
        let state = self.repeat(place, [zero, whole], Over::Iterations(unrolling), state);
        if let Some(end) = end {
            self.repeat(place, [whole, end], Over::Rest, state);
        } else if trace.unfinished() == Some(place) {
            zip(&trace.loops[place].phis, state)
                .for_each(|(&phi, parts)| self.lanes.bind(phi, parts));
        }
    }

    /// Composes some iterations of one loop, and returns the state after them.
    fn repeat(&mut self, place: usize, [from, to]: [Id; 2], over: Over, state: State) -> State {
        let Lanes { trace, width, ref group, .. } = self.lanes;
        let (counter, tiles) = (
            trace.loops[place].counter,
            Tiles::new(trace, group.facts, &trace.loops[place], width),
        );
        let unrolling = if let Over::Iterations(count) = over { count } else { 1 };
        let (first, mut state) = self.open(from, &state);
        let mut block =
            Block { tiles, counter, first, iteration: 0, unrolling, loaded: FxHashMap::default() };
        let (phis, sums) = (&trace.loops[place].phis, loose_sums(trace, place));
        let sums =
            Vec::from_iter((0..phis.len()).filter(|&it| unrolling > 1 && sums.contains(&phis[it])));
        let totals = state.clone();
        for &sum in &sums {
            let program = self.lanes.program();
            state[sum]
                .iter_mut()
                .for_each(|it| *it = program.op(Op::float(-0.0), program.ty(*it), &[]));
        }
        for iteration in 0..unrolling {
            block.iteration = iteration;
            let number = self.lanes.program().plus(first, iteration);
            self.lanes.bind(counter, vec![number]);
            state = self.iterate(place, state, Some(&mut block));
        }
        let program = self.lanes.program();
        for sum in sums {
            zip(&mut state[sum], &totals[sum])
                .for_each(|(it, &total)| *it = program.join(Operator::Add, total, *it));
        }
        let number = program.plus(first, unrolling);
        let is_over = program.binary(Op::EQUAL, number, to);
        let again = program.not(is_over);
        // Scalars were found to be faster, but the SLP vectoriser would make lanes of them.
        let pin = |id| match program.ty(id) {
            ty if width == 1 && ty.is_int() && ty.is_packed() => program.op(Op::Pin, ty, &[id]),
            _ => id,
        };
        let next = Vec::from_iter([number].into_iter().chain(state.concat().into_iter().map(pin)));
        self.lanes.group.code.close_loop(over, &next, again);
        state
    }
}
