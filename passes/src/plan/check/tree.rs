//! Checks a new tree against the chain that it replaces.
//!
//! Trees use only the laws of a commutative ring, so integers too are taken from the prime field:
//! what holds there for unknown leaves holds at every width, and an `i1` is tested as hard as an
//! `i64`.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::rules::{assumes_finite, require};
use crate::plan::operations::field::{self, add, hash, multiply, negate};
use crate::plan::operations::interpret::is_strict;
use crate::plan::tree::{Place, Rewrite};
use crate::plan::{Fault, Flags, Graph, Id, Node, Op, Operator};

/// Whether `rewrite` may replace the `old` operations, which ascend to their root.
pub fn rewrite(graph: &Graph, old: &[Id], rewrite: &Rewrite) -> Result<(), Fault> {
    let new: Vec<Id> = rewrite.nodes.start.until(rewrite.nodes.end).collect();
    check_places(graph, old, &new, &rewrite.places)?;
    check_flags(graph, old, &new)?;
    let root = *old.last().ok_or(Fault::Value)?;
    require(value(graph, old, root) == value(graph, &new, rewrite.result), Fault::Value)?;
    // Each occurrence of `undef` may be another value.
    let before = occurrences(graph, old, root);
    let after = occurrences(graph, &new, rewrite.result);
    let is_no_more = |(leaf, count): (&Id, &u64)| before.get(leaf).is_some_and(|it| count <= it);
    require(after.iter().all(is_no_more), Fault::Undef)
}

fn check_places(graph: &Graph, old: &[Id], new: &[Id], places: &[Place]) -> Result<(), Fault> {
    require(new.len() == places.len(), Fault::Order)?;
    for (&id, &place) in new.iter().zip(places) {
        let is_ready = |&operand: &Id| match operand.index().checked_sub(new[0].index()) {
            Some(index) => operand < id && places[index] <= place,
            None => graph[operand].is_given() || Place::Before(operand) < place,
        };
        let is_in_tree = match place {
            Place::Before(position) => place_of(old, position).is_some(),
            Place::BeforeLoop => true,
        };
        require(is_in_tree && graph[id].operands.iter().all(is_ready), Fault::Order)?;
    }
    Ok(())
}

fn check_flags(graph: &Graph, old: &[Id], new: &[Id]) -> Result<(), Fault> {
    let is_sum = |id: &Id| graph[*id].op == Op::Join(Operator::Add);
    let with_fusion = |node: &Node| match node.op {
        Op::MulAdd => node.flags | Flags::CONTRACT,
        _ => node.flags,
    };
    let mut allowed = Flags::all() - Flags::DISJOINT;
    for node in old.iter().map(|&id| &graph[id]) {
        require(!is_strict(node), Fault::Flags)?;
        allowed &= with_fusion(node);
    }
    // Part of a sum is no larger than the whole only if nothing is subtracted or multiplied.
    let mut arithmetic =
        new.iter().filter(|&&id| graph[id].op != Op::Pin && !graph[id].is_constant());
    if !old.iter().all(is_sum) || !arithmetic.all(is_sum) {
        allowed -= Flags::NO_UNSIGNED_WRAP;
    }
    let is_allowed = |node: &Node| allowed.contains(with_fusion(node)) && !assumes_finite(node);
    require(new.iter().all(|&id| is_allowed(&graph[id])), Fault::Flags)
}

/// Where `id` is among ids that ascend. Only the gaps between them leave room to search.
fn place_of(ids: &[Id], id: Id) -> Option<usize> {
    let latest = id.index().checked_sub(ids.first()?.index())?.min(ids.len() - 1);
    let earliest = (ids.len() - 1).saturating_sub(ids.last()?.index().checked_sub(id.index())?);
    Some(earliest + ids.get(earliest..=latest)?.binary_search(&id).ok()?)
}

/// The value of `result`. Whatever is not among `operations`, which ascend, is a leaf.
fn value(graph: &Graph, operations: &[Id], result: Id) -> u64 {
    let read = |values: &[u64], id: Id| match place_of(operations, id) {
        _ if graph[id].is_constant() => apply(graph, id, &[]),
        Some(place) => values[place],
        None => hash(id),
    };
    let mut values = Vec::with_capacity(operations.len());
    for &id in operations {
        let operands: SmallVec<[_; 3]> =
            graph[id].operands.iter().map(|&it| read(&values, it)).collect();
        values.push(apply(graph, id, &operands));
    }
    read(&values, result)
}

/// How often each leaf occurs if `result` is written out in full. All that is frozen counts once.
fn occurrences(graph: &Graph, operations: &[Id], result: Id) -> FxHashMap<Id, u64> {
    let mut counts = FxHashMap::from_iter([(result, 1u64)]);
    for id in operations.iter().rev() {
        let Some(count) = counts.remove(id) else { continue };
        let count = if graph[*id].op == Op::Freeze { 1 } else { count };
        for &operand in graph[*id].operands.iter().filter(|&&it| !graph[it].is_constant()) {
            let total = counts.entry(operand).or_default();
            *total = total.saturating_add(count);
        }
    }
    counts
}

fn apply(graph: &Graph, id: Id, operands: &[u64]) -> u64 {
    let node = &graph[id];
    match (node.op, operands) {
        (Op::Int(value), []) => field::of_int(value),
        (Op::Float(bits), []) => field::of_float(bits),
        (Op::Join(Operator::Add), &[a, b]) => add(a, b),
        (Op::Join(Operator::Mul), &[a, b]) => multiply(a, b),
        // A shifted product is associative and commutative, obeys no other law, and differs for
        // each operator. It forgets no term, as a real `and` or minimum would.
        (Op::Join(operator), &[a, b]) => {
            let shift = hash(("operator", operator));
            add(multiply(add(a, shift), add(b, shift)), negate(shift))
        }
        (Op::Sub, &[a, b]) => add(a, negate(b)),
        (Op::Neg, &[a]) => negate(a),
        (Op::MulAdd, &[a, b, addend]) => add(multiply(a, b), addend),
        (Op::ShiftLeft, &[a, _])
            if let Some(amount @ 0..) = graph[node.operands[1]].int_value() =>
        {
            multiply(a, field::power(2, amount))
        }
        (Op::Freeze | Op::Pin, &[a]) => a,
        _ => hash(id),
    }
}
