//! Which small values are worth a version of a loop.

use super::choose::Choice;
use super::profit::LEAST_SPEEDUP;
use crate::plan::Refusal;

/// What came of planning the loop as it is written.
type Outcome<'a> = Result<&'a Choice, Refusal>;

/// What an invariant number decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// How many iterations back a load reads what the loop stored, as the bytes of a pixel do.
    Distance,
    /// How far an access moves in each iteration, as the channels of interleaved samples do.
    Stride,
    /// How often an inner loop runs or where a `switch` enters, as the order of a filter does.
    Order,
}

/// The most operations that the versions of one loop may add together.
pub const LARGEST_TOTAL: usize = 900;

/// Whether any assumption could improve on the outcome.
pub fn may_help(outcome: Outcome) -> bool {
    use Refusal::*;
    match outcome {
        Ok(choice) => Quantity::Stride.may_help(Ok(choice)),
        Err(why) => !matches!(why, Pragma | OptimizedForSize | Cold | TooLarge | FailedCheck(_)),
    }
}

/// Whether a version that takes `cycles` an iteration is worth having beside one that takes `other`.
pub fn beats(cycles: f64, other: f64) -> bool {
    cycles * LEAST_SPEEDUP <= other
}

impl Quantity {
    /// A stride hides no recurrence, and only keeps one from vectors. The others hide theirs.
    pub fn may_help(self, outcome: Outcome) -> bool {
        match outcome {
            Ok(choice) => self == Self::Stride && choice.warm_up == 0,
            Err(why) => self != Self::Stride || matches!(why, Refusal::ThroughputBound),
        }
    }

    /// The likeliest first. If the first gains nothing, the others are not tried.
    pub fn usual_values(self) -> &'static [i64] {
        match self {
            Self::Distance => &[3, 4, 1, 2],
            Self::Stride => &[1, 2],
            Self::Order => &[2, 4, 8, 1, 3, 12, 10, 6, 5, 7],
        }
    }
}
