//! What is asked of one layout of a group's routine.

use super::group::Group;
use crate::plan::operations::routine::Purpose;
use crate::plan::strategies::layout::Layout;
use crate::plan::{Id, Operator};

/// A layout, and the groups that are worth giving to it.
#[derive(Clone, Debug)]
pub struct Request {
    pub layout: Layout,
    pub sizes: Sizes,
    /// A masked loop goes on while at least so many lanes are busy.
    pub quorum: u32,
}

/// The groups or nests that are at least as large as one of these. Each has more lanes than the one
/// before, and fewer trips.
#[derive(Clone, Debug)]
pub struct Sizes(Vec<Size>);

/// So many lanes, with so many inner iterations in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub lanes: u32,
    pub trips: u32,
}

impl Request {
    /// It takes every group that the layout can run.
    pub fn any(layout: Layout) -> Self {
        Self { layout, sizes: Sizes(vec![Size { lanes: layout.width, trips: 1 }]), quorum: 1 }
    }
}

impl Sizes {
    /// Leaves out those that admit little more than an earlier one, since each costs a test. None if
    /// there is no size.
    pub fn new(mut all: Vec<Size>) -> Option<Self> {
        all.sort();
        all.dedup_by(|later, earlier| 3 * later.trips > 2 * earlier.trips);
        (!all.is_empty()).then_some(Self(all))
    }

    pub fn all(&self) -> &[Size] {
        &self.0
    }

    pub fn least_lanes(&self) -> u32 {
        self.0[0].lanes
    }

    pub fn least_trips(&self) -> u32 {
        self.0[self.0.len() - 1].trips
    }

    /// Declines smaller ones. The group has the least number of lanes.
    pub(super) fn require(&self, group: &mut Group, lanes: Id, trips: Id) {
        let program = &mut group.code.program;
        let mut holds = program.is_at_least(trips, self.0[0].trips);
        for size in &self.0[1..] {
            let tests =
                [program.is_at_least(lanes, size.lanes), program.is_at_least(trips, size.trips)];
            let both = program.join(Operator::And, tests[0], tests[1]);
            holds = program.join(Operator::Or, holds, both);
        }
        group.require(holds, Purpose::Profit);
    }
}
