//! The hardware view: what each basic block would take on a datapath that the user describes.
//!
//! `read` takes the blocks out of the rebalancer's dependence graph, `order` adds what memory
//! demands, [`crate::plan::schedule`] finds the schedules, and `print` and `dot` show them.

pub mod dot;
mod options;
mod order;
mod picture;
pub mod print;
mod read;
mod scheduled;
mod shape;

pub use options::{DATAPATH, Options};
pub use shape::plan_trees;
