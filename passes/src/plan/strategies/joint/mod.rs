//! Runs several iterations of an outer loop side by side, each in its own order.
//!
//! ```text
//! for i in 0..n                      for group of W iterations i
//!     s = 0                              s[..] = 0
//!     for k in 0..m          =>          for k in 0..m
//!         s += h[k] * x[i + k]               s[..] += h[k] * x[i + k..][..W]
//!     y[i] = s                           for each i of the group: y[i] = s[i]
//! ```
//!
//! The plan is a routine that does the trace for one group. It leaves each lane's results in a
//! buffer, and returns the number of lanes, or zero if it declines.
//!
//! A group has parts, each one vector or one scalar of every value. Where there are too few lanes to
//! fill them, parts overlap and do some lanes twice, in step, so no lane is ever masked or made up.

mod accesses;
pub mod assemble;
pub mod buffer;
pub mod estimate;
mod group;
mod guards;
mod lanes;
mod loops;
mod masked;
pub mod request;
pub mod rows;
pub mod sums;
mod tiles;
