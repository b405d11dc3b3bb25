//! Finds the operations that each part of a fast path needs.

use crate::plan::{Graph, Id, Node, Op, Work};

/// Hands out operations in the order of the code, each once on any path.
pub struct Liveness<'a> {
    graph: &'a Graph,
    is_live: Vec<bool>,
    is_computed: Vec<bool>,
}

impl<'a> Liveness<'a> {
    /// `roots` are all that the fast path does or returns.
    pub fn new(graph: &'a Graph, roots: impl IntoIterator<Item = Id>) -> Self {
        let mut is_live = vec![false; graph.len()];
        reach(graph, roots, &mut is_live);
        // A stage's results are computed by that stage, and by nothing that reads them.
        let is_there =
            |(_, node): (Id, &Node)| node.is_given() || node.op == Op::Other(Work::Merge);
        Self { graph, is_live, is_computed: graph.nodes().map(is_there).collect() }
    }

    pub fn is_live(&self, id: Id) -> bool {
        self.is_live[id.index()]
    }

    /// What `roots` need, in code that always runs.
    pub fn take(&mut self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        reach(self.graph, roots, &mut self.is_computed)
    }

    /// What `roots` need, in code that may be skipped.
    pub fn borrow(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        reach(self.graph, roots, &mut self.is_computed.clone())
    }
}

/// Marks `roots` and all that they read. Returns the newly marked, ascending.
fn reach(graph: &Graph, roots: impl IntoIterator<Item = Id>, marks: &mut [bool]) -> Vec<Id> {
    let (mut pending, mut reached) = (Vec::from_iter(roots), Vec::new());
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut marks[id.index()], true) {
            reached.push(id);
            pending.extend(&graph[id].operands);
            pending.extend((graph[id].op == Op::Phi).then(|| graph.feeds[&id].from));
        }
    }
    reached.sort_unstable();
    reached
}
