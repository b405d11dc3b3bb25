//! Quick tests that spare most loops from being read, or from scalar evolution.

use crate::ir::{BasicBlock, Opcode, Value};
use crate::plan::{Graph, Node, Op, Operator};

/// Whether anything but a counter or a pointer may be carried from one iteration to the next.
pub fn may_carry(graph: &Graph) -> bool {
    let is_arithmetic = |node: &Node| {
        !node.operands.is_empty() && !matches!(node.op, Op::Load | Op::Phi) && node.ty.is_number()
    };
    let loads = graph.has(Op::Load);
    graph.order.iter().any(|id| match graph[*id].op {
        Op::Store => loads && is_arithmetic(&graph[graph[*id].operands[0]]),
        Op::Phi => graph.feeds.get(id).is_some_and(|feed| {
            let (ty, next) = (graph[*id].ty, &graph[feed.from]);
            let steps = next.operands.first() == Some(id)
                && next.operands[1..].iter().all(|&it| graph[it].is_given());
            let counts =
                steps && ty.is_int() && !ty.is_vector() && next.op == Op::Join(Operator::Add);
            ty.is_number() && !counts
        }),
        _ => false,
    })
}

/// Whether a phi may accumulate with an operator that takes more than a cycle.
pub fn has_slow_phi(block: BasicBlock) -> bool {
    let is_product =
        |value: Value| value.as_instruction().is_some_and(|it| it.opcode() == Opcode::LLVMMul);
    block.phis().any(|phi| phi.ty().describe().is_float() || phi.operands().any(is_product))
}
