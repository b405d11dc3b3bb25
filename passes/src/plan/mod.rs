//! All decisions, as plain data. Nothing here knows LLVM.
//!
//! Each layer uses only those above it. `docs/glossary.md` defines their words.
//!
//! | layer | what it is |
//! |---|---|
//! | [`operations`] | Graphs of operations, and what each computes |
//! | [`cost`] | How long they take on a processor |
//! | [`schedule`] | When each runs on a datapath |
//! | [`tree`] | Shapes for the chains within one iteration |
//! | [`problem`] | What is known of one loop |
//! | [`assumptions`] | What a fast path may take as given, and the guards that prove it |
//! | [`algebras`] | An iteration as a map that composes |
//! | [`strategies`] | Ways to lay iterations side by side |
//! | [`choice`] | Whether a loop gets a fast path, and which |
//! | [`check`] | Judges each plan before it is written |

pub mod algebras;
pub mod assumptions;
pub mod check;
pub mod choice;
mod cost;
#[cfg(test)]
mod layers;
pub mod operations;
pub mod problem;
mod refusal;
pub mod schedule;
pub mod strategies;
pub mod tree;

pub use cost::hardware::{Hardware, Time, Unit, UnitTiming};
pub use cost::machine::{Downstream, Lowering, Machine, Usage};
pub use cost::timing;
pub use operations::graph::{Feed, Graph, Id, Node, Scope};
pub use operations::op::{
    Bits, Cast, Comparison, Doubt, Flags, Op, Operator, Predicate, Traits, Work,
};
pub use operations::program::{Program, Section};
pub use operations::ty::{Element, FloatKind, Lanes, Type};
pub use refusal::{Fault, Refusal};
