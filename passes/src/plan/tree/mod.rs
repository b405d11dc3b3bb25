//! Reshapes chains of one associative operator into trees.
//!
//! ```text
//! ((((a + b) + c) + d) + e      =>      ((a + b) + e) + (c + d)
//! ```
//!
//! The chain takes four cycles and the tree three, with the same four adds. Terms arrive at
//! different times, so the shape follows their arrival: the latest joins last. A chain is left
//! alone where latency is not what bounds the code; see [`super::Refusal`].

mod chain;
mod erosion;
mod feedback;
mod find;
mod fit;
mod guard;
mod idiom;
mod place;
mod planner;
mod polynomial;
mod rewrite;
mod setting;
mod shape;
mod shaper;
mod sum;

pub use chain::Tree;
pub use find::find;
pub use fit::Fitter;
pub use place::Place;
pub use planner::{bounds_after, plan};
pub use rewrite::{Rewrite, Verdict};
