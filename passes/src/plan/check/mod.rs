//! Judges each plan before it is applied, by running the old code and the new on the same
//! pseudo-random values. It reads plans as data and calls none of the planner.
//!
//! The values are the same in every run, so a verdict depends only on the code.

mod fast_path;
mod joint;
mod memory;
mod original;
mod rules;
mod run;
#[cfg(test)]
mod tests;
mod tree;
mod trial;

pub use fast_path::fast_path;
pub use joint::joint;
pub use tree::rewrite;
