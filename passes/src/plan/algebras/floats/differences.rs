//! Finds loops that take differences with their state.
//!
//! Blocks get each state right to a few units in its last place. That is not enough for
//! `input - state`, which the original brings to exactly zero when the input is constant, nor for
//! `sqrt(1 - state * state)`, where the original's average never passes its target.

use rustc_hash::FxHashSet;

use crate::plan::{Cast, Graph, Id, Op, Operator, Work};

/// Whether the recurrence of `phis` has such a difference. It is computed by the operations
/// `inside`, and `settles` says that it scales its distance from an input.
pub fn are_taken(graph: &Graph, phis: &[Id], inside: &FxHashSet<Id>, settles: bool) -> bool {
    let next = |phi: &Id| graph.feeds[phi].from;
    let is_state = |id: Id| phis.iter().any(|phi| *phi == id || next(phi) == id);
    let readers = || graph.order.iter().copied().filter(|id| !inside.contains(id));
    let is_read = |id: Id| readers().any(|reader| graph[reader].operands.contains(&id));
    if let [phi] = phis {
        // A slow state may be far larger than its change from one iteration to the next.
        return is_read(*phi) && is_read(next(phi))
            || settles && inside.iter().any(|&id| !is_state(id) && is_read(id))
            || !is_only_scaled(graph, inside);
    }
    let is_subtracted = readers().any(|id| match (graph[id].op, &graph[id].operands[..]) {
        (Op::Sub | Op::Join(Operator::Add), terms) | (Op::MulAdd, [_, _, terms @ ..]) => {
            terms.iter().any(|&term| is_state(term))
        }
        _ => false,
    });
    // The distance may be all that another variable is made of, as a tracker's speed is.
    is_subtracted || settles
}

/// Whether nothing is done with these values that could magnify their relative error.
fn is_only_scaled(graph: &Graph, values: &FxHashSet<Id>) -> bool {
    let mut derived = values.clone();
    let reads =
        |derived: &FxHashSet<Id>, id| graph.sources(id).any(|it| derived.contains(&it.from));
    for &id in &graph.order {
        if reads(&derived, id) {
            derived.insert(id);
        }
    }
    let mut readers =
        graph.order.iter().filter(|&&id| !values.contains(&id) && reads(&derived, id));
    readers.all(|&id| {
        let op = graph[id].op;
        matches!(op, Op::Store | Op::Cast(Cast::Float) | Op::Other(Work::Shuffle))
            || matches!(op, Op::Join(Operator::Mul) | Op::Neg | Op::Abs)
    })
}
