//! Ways to lay a loop's iterations side by side.
//!
//! ```text
//! for i in 0..n                  for i in (0..n).step_by(K)
//!     h = 31 * h + c[i]    =>        lanes = 31^K * lanes + c[i..i + K]
//!                                h = sum of 31^(K - 1 - j) * lanes[j]
//! ```
//!
//! With `M = A^K`, and `x[-n]` for the value of `x` in the `n`th iteration before:
//!
//! | strategy | for | each iteration computes |
//! |---|---|---|
//! | [`strided`] | only the last state | `t = M * t[-K] + b` |
//! | [`leap`] | the same, with invariant inputs | nothing; each block takes one step of `M` |
//! | [`generate`] | every state, with invariant inputs | `state = M * state[-K] + c` |
//! | [`scan`] | every state | a window of `K` inputs, then `state = M * state[-K] + window` |
//! | [`interleaved`] | the same, if only a state from `d` back is read | the same, `d` apart |
//! | [`cascade`] | the last state of integers, if `A` is constant | one add for each variable |
//! | [`floats`] | floats that round | sums over neighbours, and one state for each block |
//!
//! A recurrence that none of them takes stays serial, but may still leave memory. In a nest,
//! [`joint`] runs it beside those of the next outer iterations.

pub mod assemble;
pub mod block;
pub mod candidate;
pub mod cascade;
pub mod estimate;
pub mod fast_path;
pub mod floats;
pub mod generate;
pub mod in_place;
pub mod interleaved;
pub mod joint;
pub mod lanes;
pub mod layout;
pub mod layouts;
pub mod leap;
pub mod liveness;
pub mod recurrence;
pub mod scan;
pub mod stage;
pub mod strided;
