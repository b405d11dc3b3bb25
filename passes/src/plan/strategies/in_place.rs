//! Forwards stores to loads in the original loop itself, where that takes no guard.

use super::assemble::{Request, assemble};
use super::candidate::Candidate;
use super::fast_path::FastPath;
use super::layout::Layout;
use super::liveness::Liveness;
use crate::plan::assumptions::promote::promote_in_place;
use crate::plan::problem::Problem;
use crate::plan::{Graph, Id};

/// The edits, as nodes of `graph`.
pub struct InPlace {
    pub graph: Graph,
    /// What goes ahead of the loop, and the new phis.
    pub setup: Vec<Id>,
    pub phis: Vec<Id>,
    /// Each load that goes, with its phi.
    pub loads: Vec<(Id, Id)>,
    /// The loop that results, for the checker.
    pub as_fast_path: FastPath,
}

/// None if no load can be forwarded. `problem` has no exits, since none is touched.
pub fn in_place(problem: &Problem) -> Option<InPlace> {
    let candidate = Candidate::serial(promote_in_place(problem));
    let mut loads = Vec::from_iter(candidate.template.replaced.clone());
    loads.sort_unstable();
    loads.first()?;
    let as_fast_path =
        assemble(&candidate, &[Request { layout: Layout::SERIAL, least_trips: 1 }]).ok()?;
    let graph = candidate.template.program.graph;
    let phis = Vec::from_iter(graph.phis().iter().rev().copied().skip(problem.graph.phis().len()));
    let setup = Liveness::new(&graph, []).take(phis.iter().map(|&phi| graph[phi].operands[0]));
    Some(InPlace { graph, setup, phis, loads, as_fast_path })
}
