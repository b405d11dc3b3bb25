//! What the benchmarks share: their options, their clock and their tables.

mod options;
mod table;
mod timing;

pub use options::Options;
pub use table::{Table, figure};
pub use timing::{Ratio, Rounds, Times, geometric_mean};
