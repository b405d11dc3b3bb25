//! Graphs of operations, and what each operation computes.

pub mod field;
pub mod graph;
pub mod interpret;
pub mod op;
pub mod program;
pub mod routine;
pub mod ty;
