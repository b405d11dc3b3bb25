//! All that planning needs to know of a loop.

use rustc_hash::FxHashMap;

use super::memory::Access;
use crate::plan::{Comparison, Graph, Id};

/// An innermost loop whose blocks run one after the other, with only exits between them.
#[derive(Default)]
pub struct Problem {
    pub graph: Graph,
    /// What each iteration adds to an induction's phi, or to an address: an input or a constant.
    pub steps: FxHashMap<Id, Id>,
    /// In program order. One has a step only if its address can be computed ahead of the loop.
    pub accesses: Vec<Access>,
    /// The places in `accesses` of a store and another access that may touch the same bytes.
    pub may_alias: Vec<(usize, usize)>,
    /// For each exit that can be counted beforehand, how many iterations pass it.
    pub counts: Vec<Id>,
    /// The exits that scalar evolution will not count, as a counter might wrap past its limit.
    pub limits: Vec<Limit>,
    /// The exits whose conditions are the same in every iteration.
    pub checks: Vec<Exit>,
    /// The other exits, in program order.
    pub exits: Vec<Exit>,
    /// What was taken as given in reading the loop, which a guard must prove.
    pub premises: Vec<Premise>,
    /// Whether the only exit is a counted one at the end of the body.
    pub leaves_at_end: bool,
    /// Whether later code reads only what the header's phis would get next.
    pub leaves_only_state: bool,
    pub most_trips: Option<u32>,
    /// From the odds of its branches, or else the same as `most_trips`.
    pub usual_trips: Option<u32>,
    /// The iterations of a usual run, if a profile has measured them.
    pub profiled_trips: Option<u32>,
    /// Whether the user lets its iterations become the lanes of vectors.
    pub may_vectorize: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Premise {
    /// No store of the loop reaches what this load reads, so its users have a copy from before.
    Unchanged(Id),
    /// These two inputs are equal.
    Equal(Id, Id),
}

/// The loop goes on while `counter` compares so with the invariant `limit`.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub counter: Id,
    /// What each iteration adds to the counter, towards the limit.
    pub step: i64,
    pub comparison: Comparison,
    pub limit: Id,
}

#[derive(Clone, Copy, Debug)]
pub struct Exit {
    /// Where in the body it is.
    pub branch: Id,
    pub condition: Id,
    pub leaves_if: bool,
}

impl Problem {
    /// Blocks stop before the counter wraps, so a narrow one also bounds their iterations.
    pub fn add_limit(&mut self, limit: Limit) {
        let values = 1u128 << self.graph[limit.counter].ty.bits();
        let bound = u32::try_from(values / u128::from(limit.step.unsigned_abs())).ok();
        for trips in [&mut self.most_trips, &mut self.usual_trips] {
            *trips = trips.iter().copied().chain(bound).min();
        }
        self.limits.push(limit);
    }

    /// Whether the trip count is known before the loop starts.
    pub fn is_counted(&self) -> bool {
        self.exits.is_empty() && !(self.counts.is_empty() && self.limits.is_empty())
    }

    /// The trip count, if it is a constant.
    pub fn fixed_trips(&self) -> Option<u32> {
        let are_constant = self.counts.iter().all(|&count| self.graph[count].is_constant());
        self.most_trips.filter(|_| are_constant && self.limits.is_empty() && self.exits.is_empty())
    }

    pub fn access(&self, id: Id) -> &Access {
        let place = self.accesses.binary_search_by_key(&id, |access| access.id);
        &self.accesses[place.expect("every load and store is listed")]
    }

    /// The accesses that may touch the same bytes as `access`, where one of the two is a store.
    pub fn rivals<'a>(&'a self, access: &'a Access) -> impl Iterator<Item = &'a Access> {
        let pairs = self.may_alias.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        pairs.filter(|it| self.accesses[it.0].id == access.id).map(|it| &self.accesses[it.1])
    }

    /// The accesses that together touch each element that a step of `access` passes over, lowest
    /// first. There are several where the loop was unrolled, or walks over records.
    pub fn group(&self, access: &Access) -> Option<Vec<&Access>> {
        let step = access.step?;
        let ty = self.graph[access.id].ty;
        let is_alike =
            |other: &&Access| other.family == access.family && self.graph[other.id].ty == ty;
        let at =
            |offset| self.accesses.iter().filter(is_alike).find(|other| other.offset == offset);
        let count = usize::try_from(step / access.size).ok().filter(|_| step % access.size == 0)?;
        let below =
            (1..count as i64).take_while(|back| at(access.offset - back * access.size).is_some());
        let lowest = access.offset - below.count() as i64 * access.size;
        (0..count as i64).map(|place| at(lowest + place * access.size)).collect()
    }
}

impl Limit {
    /// Whether the limit is a constant so near the end of its type that the counter may wrap.
    pub fn always_may_wrap(&self, graph: &Graph) -> bool {
        graph[self.limit].int_value().is_some_and(|limit| {
            let last = (limit ^ self.flips(graph)).wrapping_sub((!self.comparison.or_equal).into());
            let room = (!last as u64) & u64::MAX >> (64 - graph[self.limit].ty.bits());
            room < self.step.unsigned_abs()
        })
    }

    /// Flipping the sign bit makes the order unsigned, and flipping every bit makes it ascend.
    pub fn flips(&self, graph: &Graph) -> i64 {
        let Comparison { less, signed, .. } = self.comparison;
        i64::from(signed) << (graph[self.counter].ty.bits() - 1) ^ -i64::from(!less)
    }
}
