//! What the benchmarks share: their options, their loader, their clock and their tables.

mod kernel;
mod loaded;
mod options;
mod table;
mod timing;

pub use kernel::{Repeat, time_kernel};
pub use loaded::Loaded;
pub use options::Options;
pub use table::{Table, figure};
pub use timing::{Ratio, Rounds, Times, geometric_mean};
