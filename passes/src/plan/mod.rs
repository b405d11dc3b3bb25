//! Costs, trees and recurrence algebra, as plain data. Nothing here knows LLVM.

pub mod blocking;
pub mod check;
mod graph;
mod hardware;
mod machine;
pub mod memory;
mod op;
mod refusal;
pub mod schedule;
pub mod timing;
pub mod tree;
mod ty;

pub use graph::{Feed, Graph, Id, Node, Scope};
pub use hardware::{Hardware, Time, Unit, UnitTiming};
pub use machine::{Lowering, Machine};
pub use op::{Cast, Comparison, Flags, Op, Operator, Predicate, Traits, Work};
pub use refusal::Refusal;
pub use ty::{Element, FloatKind, Lanes, Type};
