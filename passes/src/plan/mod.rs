//! Costs, trees and recurrence algebra, as plain data. Nothing here knows LLVM.

pub mod blocking;
pub mod check;
mod graph;
mod machine;
mod refusal;
pub mod schedule;
pub mod timing;
pub mod tree;
mod ty;

pub use graph::{
    Cast, Comparison, Feed, Flags, Graph, Id, Node, Op, Operator, Predicate, Scope, Traits, Work,
};
pub use machine::{Hardware, Lowering, Machine, Time, Unit, UnitTiming};
pub use refusal::Refusal;
pub use ty::{Element, FloatKind, Lanes, Type};
