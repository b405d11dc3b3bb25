//! Recurrences modulo a constant, as in `a = (a + byte) % 65521`.
//!
//! Taking a remainder at every step is the same as taking one now and then, provided that no
//! step wraps. That is shown with intervals, from a state that is below the modulus.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::algebra::{Algebra, Form, Numbers};
use crate::plan::assumptions::template::Template;
use crate::plan::{Cast, Graph, Id, Node, Op, Operator, Program, Type};

/// The product of two residues must leave room in a signed word for sums of them.
const LARGEST_MODULUS: i64 = 1 << 31;

type Interval = RangeInclusive<i128>;

/// The algebra of the recurrence, if it is exact modulo one constant.
pub fn algebra(graph: &Graph, phis: &[Id], cone: &[Id]) -> Option<Algebra> {
    let divisor = |node: &Node| match node.op {
        Op::Divide { remainder: true, .. } => graph[node.operands[1]].int_value(),
        _ => None,
    };
    let modulus = cone.iter().find_map(|&id| divisor(&graph[id]))?;
    let residues = 0..=i128::from(modulus) - 1;
    let is_word = |id: &Id| {
        graph[*id].ty.is_int() && !graph[*id].ty.is_vector() && graph[*id].ty.bits() <= 64
    };
    ((2..=LARGEST_MODULUS).contains(&modulus) && phis.iter().chain(cone).all(is_word))
        .then_some(())?;

    let mut known: FxHashMap<Id, Interval> =
        phis.iter().map(|&phi| (phi, residues.clone())).collect();
    for &id in cone {
        let node = &graph[id];
        let operand = |index: usize| {
            let id = node.operands[index];
            known.get(&id).cloned().unwrap_or_else(|| interval(graph, id))
        };
        let (low, high) = operand(0).into_inner();
        let fits_signed = |ty: Type| high < 1 << (ty.bits() - 1);
        let result = match node.op {
            Op::Join(Operator::Add) => low + operand(1).start()..=high + operand(1).end(),
            Op::Sub => low - operand(1).end()..=high - operand(1).start(),
            Op::Join(Operator::Mul) if low >= 0 && *operand(1).start() >= 0 => {
                low * operand(1).start()..=high.checked_mul(*operand(1).end())?
            }
            Op::ShiftLeft => {
                let amount =
                    graph[node.operands[1]].int_value().filter(|it| (0..62).contains(it))?;
                low << amount..=high << amount
            }
            Op::Cast(Cast::ZeroExtend | Cast::Truncate) => low..=high,
            Op::Cast(Cast::SignExtend) if fits_signed(graph[node.operands[0]].ty) => low..=high,
            Op::Divide { signed, .. }
                if divisor(node) == Some(modulus) && (!signed || fits_signed(node.ty)) =>
            {
                residues.clone()
            }
            _ => return None,
        };
        (*result.start() >= 0 && *result.end() < 1 << node.ty.bits()).then_some(())?;
        known.insert(id, result);
    }

    // Each state must be a remainder, not just congruent to one.
    let is_residue = |phi: &Id| known.get(&graph.feeds[phi].from) == Some(&residues);
    let numbers = Numbers::Residues(modulus);
    let algebra = Algebra { operator: Operator::Add, ty: Type::INDEX, numbers };
    phis.iter().all(is_residue).then_some(algebra)
}

/// Whether a step by any power of the matrix stays within a signed word.
pub fn fits(program: &Program, algebra: Algebra, inputs: &[Form]) -> bool {
    let Some(modulus) = algebra.modulus().map(i128::from) else { return true };
    let largest = |&(value, coefficient): &(Id, Id)| {
        let coefficient = program.graph[coefficient].int_value().map_or(modulus, i128::from);
        let is_constant = program.graph[value].is_constant();
        coefficient * if is_constant { modulus } else { *interval(&program.graph, value).end() }
    };
    let from_state = inputs.len() as i128 * modulus * modulus;
    inputs.iter().all(|row| from_state + row.iter().map(largest).sum::<i128>() < 1 << 63)
}

/// How many iterations of the original are sure to leave every state below the modulus, if any
/// number is. Testing the state instead would branch on what may be a secret.
pub fn warm_up(template: &Template, modulus: i64, phis: &[Id], cone: &[Id]) -> Option<u32> {
    let (original, graph) = (&template.problem.graph, &template.program.graph);
    let starts_below = |phi: Id| {
        let first = (phi.index() < original.len()).then(|| &original[original[phi].operands[0]]);
        first.and_then(Node::int_value).is_some_and(|it| (0..modulus).contains(&it))
    };
    let mut unsure: FxHashSet<Id> = phis.iter().copied().filter(|&it| !starts_below(it)).collect();
    for iterations in 0..=phis.len() as u32 {
        if unsure.is_empty() {
            return Some(iterations);
        }
        // A signed remainder does not help, since that of a negative number is negative.
        for &id in cone.iter().filter(|&&id| graph[id].op != Op::REMAINDER) {
            if graph[id].operands.iter().any(|operand| unsure.contains(operand)) {
                unsure.insert(id);
            }
        }
        unsure = phis.iter().copied().filter(|it| unsure.contains(&graph.feeds[it].from)).collect();
    }
    None
}

/// The values that an input can have. A constant counts as signed, and all else as unsigned.
pub fn interval(graph: &Graph, id: Id) -> Interval {
    let node = &graph[id];
    let constant = node.operands.get(1).and_then(|&id| graph[id].int_value()).map(i128::from);
    match (node.op, constant) {
        (Op::Int(value), _) => value.into()..=value.into(),
        (Op::Cast(Cast::ZeroExtend), _) => 0..=(1 << graph[node.operands[0]].ty.bits()) - 1,
        (Op::Join(Operator::And), Some(mask @ 0..)) => 0..=mask,
        (Op::REMAINDER, Some(divisor @ 1..)) => 0..=divisor - 1,
        _ => 0..=(1 << node.ty.bits()) - 1,
    }
}
