//! Finds loops that take differences with their state.
//!
//! Blocks get each state right to a few units in its last place. That is not enough for
//! `input - state`, which the original brings to exactly zero when the input is constant.

use rustc_hash::FxHashSet;

use crate::plan::{Graph, Id, Op, Operator};

/// Whether the recurrence of `phis` has such a difference. It is computed by the operations
/// `inside`, and `settles` says that it scales its distance from an input.
pub fn are_taken(graph: &Graph, phis: &[Id], inside: &FxHashSet<Id>, settles: bool) -> bool {
    let next = |phi: &Id| graph.feeds[phi].from;
    let is_state = |id: Id| phis.iter().any(|phi| *phi == id || next(phi) == id);
    let readers = || graph.order.iter().filter(|id| !inside.contains(id)).map(|&id| &graph[id]);
    let is_read = |id: Id| readers().any(|node| node.operands.contains(&id));
    let is_subtracted = readers().any(|node| match (node.op, &node.operands[..]) {
        (Op::Sub | Op::Join(Operator::Add), terms) | (Op::MulAdd, [_, _, terms @ ..]) => {
            terms.iter().any(|&term| is_state(term))
        }
        _ => false,
    });
    is_subtracted
        || match phis {
            // A slow state may be far larger than its change from one iteration to the next.
            [phi] if is_read(*phi) && is_read(next(phi)) => true,
            [_] => settles && inside.iter().any(|&id| !is_state(id) && is_read(id)),
            // The distance may be all that another variable is made of, as a tracker's speed is.
            _ => settles,
        }
}
