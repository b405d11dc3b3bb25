//! What is planned for one tree.

use std::ops::Range;

use super::place::Place;
use crate::plan::{Id, Refusal};

/// A new computation of a tree's root.
#[derive(Clone, Debug)]
pub struct Rewrite {
    /// The new operations, each after its operands.
    pub nodes: Range<Id>,
    /// Where each of `nodes` goes.
    pub places: Vec<Place>,
    pub result: Id,
    /// If there is one, the old computation stays, for when it is false.
    pub guard: Option<Id>,
    pub gain: Gain,
}

impl Rewrite {
    /// Each new operation with its place.
    pub fn steps(&self) -> impl Iterator<Item = (Id, Place)> {
        self.nodes.start.until(self.nodes.end).zip(self.places.iter().copied())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Gain {
    pub before: f64,
    pub after: f64,
    /// Whether the cycles are those of an iteration, or of the tree after its last term.
    pub per_iteration: bool,
}

pub type Verdict = Result<Rewrite, Refusal>;
