//! What is known of one loop before it is planned.

mod description;
pub mod memory;
pub mod trace;

pub use description::{Exit, Limit, Premise, Problem};
