//! Finds the float sums whose rounding is fed back, as in a filter or a running total.
//!
//! Feedback can magnify an error thousands of times. A regrouped sum rounds no worse, but
//! otherwise, so its error would be a new draw that is sometimes far larger than the original's.
//! Blocks watch for that; a tree cannot, and so is left alone.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed};

use super::chain::Tree;
use crate::plan::{Element, Graph, Id, Op, Work};

/// Sets [`Tree::feeds_back`] for each float sum.
pub fn mark(graph: &Graph, trees: &mut [Tree]) {
    if !trees.iter().any(Tree::rounds) {
        return;
    }
    let flow = flow(graph);
    let mut cycle_of = vec![None; graph.len()];
    let mut upstream = Dfs::empty(Reversed(&flow));
    for (number, members) in kosaraju_scc(&flow).into_iter().enumerate() {
        members.iter().for_each(|member| cycle_of[member.index()] = Some(number));
        if members.len() > 1 && members.iter().any(|&it| graph[flow[it]].ty.is_float()) {
            upstream.stack.push(members[0]);
        }
    }
    while upstream.next(Reversed(&flow)).is_some() {}

    for tree in trees.iter_mut().filter(|tree| tree.rounds()) {
        // A fixed polynomial is a function like any other: no state passes through its sum.
        let is_apart = |id: Id| cycle_of[id.index()] != cycle_of[tree.root.index()];
        let is_function = !tree.factors.is_empty()
            && tree.terms().all(|term| is_apart(term.value) && term.times.is_none_or(is_apart));
        // A filter of any order has its sums in inner loops, where no one graph shows the cycle.
        let may_feed_back = graph.is_in_nest || upstream.discovered.contains(tree.root.index());
        tree.feeds_back = may_feed_back && !is_function;
    }
}

/// Where values flow, in this iteration or call or in a later one. What is stored through a pointer
/// is taken to reach every load through that pointer.
fn flow(graph: &Graph) -> DiGraph<Id, ()> {
    let mut flow = DiGraph::with_capacity(graph.len(), 2 * graph.len());
    graph.nodes().for_each(|(id, _)| _ = flow.add_node(id));
    let mut connect = |from: Id, to: Id| {
        flow.add_edge(NodeIndex::new(from.index()), NodeIndex::new(to.index()), ());
    };
    let mut bases: Vec<Id> = graph.nodes().map(|(id, _)| id).collect();
    for &id in &graph.order {
        let node = &graph[id];
        let is_derived = matches!(node.op, Op::Phi | Op::Address { .. } | Op::Other(Work::Free));
        if let Some(&from) =
            node.operands.first().filter(|_| is_derived && node.ty.element == Element::Pointer)
        {
            bases[id.index()] = bases[from.index()];
        }
        match node.op {
            Op::Store => connect(node.operands[0], bases[node.address().index()]),
            Op::Load => connect(bases[node.address().index()], id),
            _ => graph.sources(id).for_each(|source| connect(source.from, id)),
        }
    }
    flow
}
