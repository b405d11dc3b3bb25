//! Reads IR into the plain data of [`crate::plan`], for every pass that reasons about code. Nothing
//! here changes a function.

pub mod classify;
pub mod depth;
pub mod hardware;
pub mod memory;
pub mod problem;
pub mod region;
