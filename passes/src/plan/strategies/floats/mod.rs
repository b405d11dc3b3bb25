//! Blocks a float recurrence so that it errs little more than the original, and mostly less.
//!
//! A serial loop's rounding errors pass through its own feedback, which often cancels them. Lanes
//! that each keep a state err apart, and pile up offsets that the loop would have cancelled. So:
//!
//! - One state passes from block to block, and all else is a sum over consecutive iterations
//!   ([`sums`]). Each such sum is a difference of the original's states, so none is much larger.
//! - The sums are in a wider format where vectors have one. Otherwise a single
//!   variable carries what its rounding lost.
//! - A guard admits only feedback that cannot magnify what rounding is left.
//! - A loop that takes differences with its state is left alone.
//! - A block is given up, for the original's code to run, if its results are not finite, or if the
//!   inputs of a slow recurrence cancel ([`cancellation`]).

mod cancellation;
pub mod carry;
mod sums;
