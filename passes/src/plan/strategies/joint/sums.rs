//! Finds an inner loop's float sums, which LLVM treats specially.
//!
//! Under fast-math it adds a few terms before it adds them to the total, which errs less than the
//! order in the source. So the lanes do that too.

use crate::plan::problem::trace::{Item, Trace};
use crate::plan::{Id, Op, Operator};

/// How many iterations' terms are added up first.
pub const TERMS: u32 = 4;

/// The sums that may be regrouped.
pub fn loose_sums(trace: &Trace, place: usize) -> Vec<Id> {
    let graph = trace.graph();
    sums(trace, place)
        .into_iter()
        .filter(|phi| graph[graph.feeds[phi].from].may_regroup())
        .collect()
}

/// The phis of the loop at `place` that only take terms, and that nothing else in the loop reads.
pub fn sums(trace: &Trace, place: usize) -> Vec<Id> {
    let (graph, inner) = (trace.graph(), &trace.loops[place]);
    let is_sum = |&phi: &Id| {
        let next = &graph[graph.feeds[&phi].from];
        let terms = match (next.op, &next.operands[..]) {
            (Op::Join(Operator::Add), &[a, b]) if b == phi => vec![a],
            (Op::Join(Operator::Add) | Op::Sub, &[a, b]) if a == phi => vec![b],
            (Op::MulAdd, &[a, b, addend]) if addend == phi => vec![a, b],
            _ => return false,
        };
        let items =
            inner.body.iter().map(|item| if let Item::Do(id) = *item { Some(id) } else { None });
        let Some(items) = items.collect::<Option<Vec<_>>>() else { return false };
        let others = inner.phis.iter().copied().filter(|&it| it != phi);
        next.ty.is_float() && !trace.cone(others.chain(items).chain(terms)).contains(&phi)
    };
    inner.phis.iter().copied().filter(|_| inner.count.is_some()).filter(is_sum).collect()
}
