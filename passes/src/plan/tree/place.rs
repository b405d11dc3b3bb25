//! Puts each new operation beside its operands, and checks that the values fit in registers.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::chain::Tree;
use crate::plan::{Graph, Id, Machine, Refusal, Scope};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// The operation is invariant.
    BeforeLoop,
    /// Just before this operation of the old tree. Those all dominate the root, so a later one
    /// is dominated by an earlier one, and by its operands.
    Before(Id),
}

/// The places of `nodes`, which replace `tree`.
pub fn place(
    graph: &Graph,
    machine: Machine,
    tree: &Tree,
    nodes: Range<Id>,
) -> Result<Vec<Place>, Refusal> {
    let first_from = |id: Id| tree.interior[tree.interior.partition_point(|&old| old < id)];
    let mut leaves: FxHashMap<Id, Place> =
        tree.leaves().map(|id| (id, Place::Before(tree.root))).collect();
    for &user in &tree.interior {
        for operand in &graph[user].operands {
            let Some(place) = leaves.get_mut(operand) else { continue };
            *place = if graph[*operand].is_given() && graph.scope != Scope::Straight {
                Place::BeforeLoop
            } else {
                // No earlier than the block that used it, which may run less often.
                let from = graph.block_of(user).max(*operand).min(user);
                Place::Before(first_from(from)).min(*place)
            };
        }
    }

    let earliest = match graph.scope {
        Scope::Straight => Place::Before(tree.interior[0]),
        _ => Place::BeforeLoop,
    };
    let mut places: Vec<Place> = Vec::with_capacity(nodes.end.index() - nodes.start.index());
    for id in nodes.start.until(nodes.end) {
        let operands = graph[id].operands.iter().map(|operand| {
            let new = operand.index().checked_sub(nodes.start.index());
            new.map_or_else(|| leaves[operand], |index| places[index])
        });
        places.push(operands.fold(earliest, Place::max));
    }

    if machine.hardware.is_some() {
        let old = tree.interior.iter().map(|&id| (id, id));
        let new = nodes.start.until(nodes.end).zip(&places).filter_map(|(id, place)| match place {
            Place::Before(position) => Some((id, *position)),
            Place::BeforeLoop => None,
        });
        let needed = most_waiting(graph, new);
        if needed > machine.registers_for(tree.ty) as usize && needed > most_waiting(graph, old) {
            return Err(Refusal::Registers);
        }
    }
    Ok(places)
}

/// The most values that are alive at once only for the sake of these operations, each of which
/// comes with its position in the old code.
fn most_waiting(graph: &Graph, operations: impl Iterator<Item = (Id, Id)>) -> usize {
    let mut positions = FxHashMap::default();
    let (mut births, mut deaths) = (Vec::new(), Vec::new());
    for (id, position) in operations {
        for &operand in &graph[id].operands {
            let born =
                positions.remove(&operand).or(graph[operand].has_one_use().then_some(operand));
            if let Some(born) = born.filter(|&born| born < position) {
                births.push(born);
                deaths.push(position);
            }
        }
        positions.insert(id, position);
    }
    births.sort_unstable();
    deaths.sort_unstable();
    let alive =
        |(born, birth): (usize, &Id)| born + 1 - deaths.partition_point(|death| death <= birth);
    births.iter().enumerate().map(alive).max().unwrap_or(0)
}
