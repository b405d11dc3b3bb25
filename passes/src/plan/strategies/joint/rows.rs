//! Finds the accesses with which each lane walks along a row of its own.
//!
//! The original walks one row after another, which caches like. A group walks many at once.

use super::group::Group;
use crate::plan::assumptions::independence::Independence;
use crate::plan::operations::routine::Purpose;
use crate::plan::problem::trace::Trace;
use crate::plan::{Id, Operator};

/// Lanes that are closer than this many bytes share their cache lines.
const CLOSE: i64 = 128;
/// Rows of more bytes than this, all together, are taken to come from main memory.
const CACHED: i64 = 8 << 20;

#[derive(Clone, Copy, Default)]
pub struct Rows {
    /// The bytes of one inner iteration in one lane.
    pub loaded: i64,
    pub stored: i64,
    pub stores: u32,
    /// The distance between lanes of one such access, unless they have row pointers.
    stride: Option<Id>,
}

impl Rows {
    pub fn new(trace: &Trace, facts: &Independence) -> Self {
        let mut rows = Self::default();
        for (place, access) in trace.accesses.iter().enumerate().filter(|it| it.1.id.is_some()) {
            let Some(address) = facts.addresses.get(&place) else { continue };
            let is_close =
                |counter| address.constant_step(trace, counter).is_some_and(|it| it.abs() < CLOSE);
            let walks = trace
                .loops
                .iter()
                .any(|it| address.step(it.counter).is_some() && is_close(it.counter));
            if walks && (trace.differs_by_lane(address.base) || !is_close(trace.iteration)) {
                *(if access.is_store { &mut rows.stored } else { &mut rows.loaded }) += access.size;
                rows.stores += u32::from(access.is_store);
                rows.stride = rows.stride.or(address.step(trace.iteration));
            }
        }
        rows
    }

    /// Declines a nest whose rows come from main memory, unless they have at least so many `trips`.
    pub(super) fn require_cached(self, group: &mut Group, length: Id, trips: u32) {
        let stride = self.stride.filter(|&it| group.is_ready(it)).map(|it| group.copy(it));
        let program = &mut group.code.program;
        let work = program.join(Operator::Mul, group.available, length);
        let most = program.index(CACHED / (self.loaded + self.stored).max(1));
        let mut holds = program.is_below(work, most);
        let is_close = stride.map(|stride| {
            let (shifted, both_ways) = (program.plus(stride, CLOSE), program.index(2 * CLOSE));
            program.is_below(shifted, both_ways)
        });
        for other in is_close.into_iter().chain([program.is_at_least(length, trips)]) {
            holds = program.join(Operator::Or, holds, other);
        }
        group.require(holds, Purpose::Profit);
    }
}
