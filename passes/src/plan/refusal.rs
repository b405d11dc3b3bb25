//! Why a chain or a loop is left alone.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NeedsFastMath,
    ThroughputBound,
    AlreadyShort,
    NotCritical,
    BackEndIdiom,
    Registers,
    OptimizedForSize,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::NeedsFastMath => "needs -ffast-math",
            Self::ThroughputBound => "the code is throughput-bound",
            Self::AlreadyShort => "no other shape is faster",
            Self::NotCritical => "another chain sets the loop's pace",
            Self::BackEndIdiom => "the back end makes fewer instructions of it as it is",
            Self::Registers => "a tree would need more registers than the target has",
            Self::OptimizedForSize => "the code is optimised for size",
        })
    }
}
