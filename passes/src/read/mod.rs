//! Reads IR into the plain data of [`crate::plan`], for every pass that reasons about code. Nothing
//! here changes a function.

pub mod classify;
pub mod depth;
mod exits;
pub mod hardware;
pub mod length;
pub mod memory;
pub mod nest;
pub mod problem;
pub mod quantity;
pub mod region;
pub mod simple_loop;
pub mod steering;
pub mod trace;
