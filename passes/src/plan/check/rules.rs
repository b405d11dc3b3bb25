//! What trees and fast paths are both held to.

use crate::plan::{Fault, Flags, Node, Op, Operator};

pub fn require(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}

/// Whether a new operation promises that its result is finite, which new arithmetic cannot know.
pub fn assumes_finite(node: &Node) -> bool {
    use Operator::*;
    node.flags.intersects(Flags::NO_NANS | Flags::NO_INFINITIES)
        && !matches!(node.op, Op::Join(MinNum | MaxNum | Minimum | Maximum))
}
