//! Judges each plan before it is applied, by running the old code and the new on the same
//! pseudo-random values. It reads plans as data and calls none of the planner.
//!
//! The values are the same in every run, so a verdict depends only on the code. Floats are taken
//! from a prime field, where the regroupings that `reassoc` allows are exact and all else differs.
//! An operation that plans only copy is a hash of its operands.

mod blocked;
mod field;
mod memory;
mod run;
#[cfg(test)]
mod tests;
mod tree;
mod values;

use std::fmt;

pub use blocked::blocked;
pub use tree::rewrite;

use super::{Flags, Node, Op, Operator};

/// What is wrong with a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Value,
    Flags,
    Order,
    Undef,
    Count,
    Exits,
    Reads,
    Writes,
    NeverRuns,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Value => "it computes another value",
            Self::Flags => "the old code's flags do not allow it",
            Self::Order => "it uses a value before that is computed",
            Self::Undef => "a value that may be undef gains uses",
            Self::Count => "it runs the wrong number of iterations",
            Self::Exits => "it does not test the exits as the loop does",
            Self::Reads => "it reads memory that the loop might not",
            Self::Writes => "it leaves other values in memory",
            Self::NeverRuns => "no trial got past its guards",
        })
    }
}

fn require(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}

/// Whether an operation of the old code must be done exactly as it is written.
fn is_strict(node: &Node) -> bool {
    let needed = match node.op {
        Op::Join(Operator::Add) | Op::Sub | Op::MulAdd => Flags::NO_SIGNED_ZEROS,
        Op::Join(Operator::MinNum | Operator::MaxNum) => Flags::NO_SIGNED_ZEROS | Flags::NO_NANS,
        Op::Divide { .. } => Flags::RECIPROCAL,
        Op::Join(_) => Flags::empty(),
        _ => return false,
    };
    node.ty.is_float() && !node.flags.contains(needed | Flags::REASSOC)
}

/// Whether a new operation promises that its result is finite, which new arithmetic cannot know.
fn assumes_finite(node: &Node) -> bool {
    use Operator::*;
    node.flags.intersects(Flags::NO_NANS | Flags::NO_INFINITIES)
        && !matches!(node.op, Op::Join(MinNum | MaxNum | Minimum | Maximum))
}
