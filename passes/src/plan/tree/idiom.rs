//! Shapes that the back end matches to fewer instructions, and that regrouping would hide.

use super::chain::Tree;
use crate::plan::{Cast, Graph, Id, Node, Op, Operator, Traits, Work};

/// Whether one operation and its operands are an instruction, and so must stay one term.
pub fn is_idiom(graph: &Graph, node: &Node) -> bool {
    let (Op::Join(Operator::Add | Operator::Or | Operator::Xor), &[left, right]) =
        (node.op, &node.operands[..])
    else {
        return false;
    };
    match (graph[left].op, graph[right].op) {
        // A rotate or a double shift.
        (Op::ShiftLeft, Op::ShiftRight { .. }) | (Op::ShiftRight { .. }, Op::ShiftLeft) => {
            let amount = |shift: Id| graph[graph[shift].operands[1]].int_value();
            match (amount(left), amount(right)) {
                (Some(a), Some(b)) => a.wrapping_add(b) == i64::from(node.ty.bits()),
                (a, b) => a == b,
            }
        }
        // A horizontal add.
        (Op::Other(Work::Shuffle), Op::Other(Work::Shuffle)) => node.ty.is_vector(),
        _ => false,
    }
}

/// Whether the whole tree should keep its shape.
pub fn is_whole_idiom(graph: &Graph, tree: &Tree) -> bool {
    let terms = || tree.terms().map(|term| &graph[term.value]);
    if !tree.ty.is_int() {
        return false;
    }
    // Conditions become chains of branches, tested in their order.
    if tree.ty.bits() == 1 {
        return true;
    }
    if tree.ty.is_vector() {
        // Sums of absolute differences and of widened products.
        return tree.operator == Operator::Add && terms().any(|term| is_widened(graph, term));
    }
    let is_carry =
        |term: &Node| is_extension(term) && first(graph, term).traits.contains(Traits::CARRY);
    let assembles_bytes = || terms().filter(|term| is_field(graph, term)).count() >= 2;
    match tree.operator {
        Operator::Add if terms().any(is_carry) => true,
        // One wide load, or a byte swap.
        Operator::Or => assembles_bytes(),
        // Three registers and a constant at most, some scaled: one or two address computations.
        Operator::Add => {
            tree.term_count() == 3 && tree.factors.is_empty() && is_address(graph, tree)
        }
        _ => false,
    }
}

fn first<'a>(graph: &'a Graph, node: &Node) -> &'a Node {
    &graph[node.operands[0]]
}

fn is_extension(node: &Node) -> bool {
    matches!(node.op, Op::Cast(Cast::ZeroExtend | Cast::SignExtend))
}

fn is_widened(graph: &Graph, term: &Node) -> bool {
    let is_product = matches!(term.op, Op::Join(Operator::Mul) | Op::Abs);
    let below = |node: &Node| node.operands.iter().any(|&id| is_extension(&graph[id]));
    is_extension(term) && first(graph, term).op != Op::Load
        || is_product
            && (below(term) || first(graph, term).op == Op::Sub && below(first(graph, term)))
}

/// Whether the term is a narrow load or a masked value, moved by whole bytes.
fn is_field(graph: &Graph, term: &Node) -> bool {
    let mut node = term;
    let mut is_narrow = false;
    for _ in 0..3 {
        let constant = node.operands.get(1).and_then(|&id| graph[id].int_value());
        match (node.op, constant) {
            (Op::ShiftLeft | Op::ShiftRight { .. }, Some(amount)) if amount % 8 == 0 => {}
            (Op::Join(Operator::And), Some(mask)) if mask.trailing_zeros() % 8 == 0 => {
                is_narrow = true
            }
            (Op::Cast(Cast::ZeroExtend), _) => is_narrow = true,
            _ => break,
        }
        node = first(graph, node);
    }
    is_narrow
}

/// Whether the tree is `base + (index << scale) + constant`.
fn is_address(graph: &Graph, tree: &Tree) -> bool {
    let is_scaled = |node: &Node| {
        node.op == Op::ShiftLeft && matches!(graph[node.operands[1]].int_value(), Some(1..=3))
    };
    let has = |test: &dyn Fn(&Node) -> bool| tree.terms().any(|term| test(&graph[term.value]));
    !tree.terms().any(|term| term.negative) && has(&is_scaled) && has(&Node::is_constant)
}
