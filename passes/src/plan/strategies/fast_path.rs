//! The plan for a loop, as data.
//!
//! ```text
//! guards:    decline unless the run is long enough, and each assumption holds
//! prologue:  the first state
//! stages:    large blocks, then perhaps small ones, each if enough iterations are left
//! epilogue:  decline if no block ran; write the state back to memory
//! finish:    leave if that was all, or else let a copy of the original run the rest
//! ```
//!
//! A fast path that declines has changed nothing, so the original can run instead.

use super::layout::Layout;
use crate::plan::{Doubt, Graph, Id, Op};

/// Its operations are in the graph that the loop was read into. Each list of them is in order.
#[derive(Clone)]
pub struct FastPath {
    pub graph: Graph,
    /// Whether LLVM will make a constant of each node.
    pub is_folded: Vec<bool>,
    /// The node that stands for the first value of each of the original's phis.
    pub starts: Vec<Id>,
    /// After a warm-up, the input that says how many of the counted iterations are over.
    pub elapsed: Option<Id>,
    pub guards: Vec<Test>,
    pub prologue: Vec<Id>,
    pub stages: Vec<Stage>,
    pub has_begun: Option<Test>,
    pub epilogue: Vec<Id>,
    pub finish: Finish,
    /// The value of each of the original's phis after the last stage.
    pub resume: Vec<Id>,
}

/// A condition, and the operations that compute it.
#[derive(Clone)]
pub struct Test {
    pub operations: Vec<Id>,
    pub holds: Id,
}

/// One loop of blocks.
#[derive(Clone)]
pub struct Stage {
    pub layout: Layout,
    /// If there is an `entry`, it skips the stage unless so many iterations are left.
    pub least_trips: u32,
    pub entry: Option<Test>,
    pub setup: Vec<Id>,
    /// It starts with its phis. If the stage is counted, it ends with the exit for that, after which
    /// the join sees the phis' next values.
    pub body: Vec<Id>,
    pub is_counted: bool,
    pub join: Vec<Id>,
    /// What later code sees of the stage. Each is its first operand, or its second if the stage was
    /// skipped.
    pub results: Vec<Id>,
}

/// Whether the stages have run the loop's last iteration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Never,
    If(Id),
    Always,
}

impl FastPath {
    pub fn operations(&self) -> impl Iterator<Item = Id> {
        let tests = self.guards.iter().chain(&self.has_begun).flat_map(|it| &it.operations);
        let own = tests.chain(&self.prologue).chain(&self.epilogue).copied();
        own.chain(self.stages.iter().flat_map(Stage::operations))
    }

    /// How many operations are left once LLVM has folded constants.
    pub fn size(&self) -> usize {
        self.operations().filter(|id| !self.is_folded[id.index()]).count()
    }

    /// Whether a stage gives up on ordinary inputs.
    pub fn often_gives_up(&self) -> bool {
        self.operations().any(|id| self.graph[id].op == Op::GiveUpUnless(Doubt::Cancellation))
    }
}

impl Stage {
    pub fn operations(&self) -> impl Iterator<Item = Id> {
        let entry = self.entry.iter().flat_map(|test| &test.operations);
        entry.chain(&self.setup).chain(&self.body).chain(&self.join).copied()
    }
}
