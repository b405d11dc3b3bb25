//! Decides whether a loop gets a fast path, and which.
//!
//! Every layout is built and costed on each processor. [`profit`] then weighs those costs at one
//! expected trip count; nothing else tests for profit.

pub mod admission;
pub mod choose;
pub mod nests;
pub mod profit;
pub mod situation;
pub mod versions;
