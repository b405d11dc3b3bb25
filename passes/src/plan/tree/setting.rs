//! What the shape of a tree depends on besides its graph.

use crate::plan::{Downstream, Graph, Machine, Scope};

/// A longer loop body is judged block by block, which takes one pass instead of several.
const LARGEST_LOOP: usize = 20_000;

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub machine: Machine<'a>,
    pub downstream: Downstream,
}

impl Setting<'_> {
    /// Whether the trees stand or fall together, by the cycles of a loop's iteration.
    pub fn judges_loop(self, graph: &Graph) -> bool {
        let is_loop = graph.scope == Scope::InnermostLoop && graph.order.len() <= LARGEST_LOOP;
        is_loop && self.machine.hardware.is_some()
    }
}
