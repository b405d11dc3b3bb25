//! Why a chain or a loop is left alone.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NeedsFastMath,
    Emulated,
    InexactVectors,
    MayBranch,
    ThroughputBound,
    AlreadyShort,
    NotCritical,
    BackEndIdiom,
    LeftToBackEnd,
    Registers,
    OptimizedForSize,
    NotLinear,
    Branches,
    CannotCopy,
    MayOverlap,
    EffectsBeforeExit,
    FloatDecidesExit,
    Feedback,
    Differences,
    RunningProduct,
    NoWiderFloat,
    Dependent,
    Calls,
    Uncounted,
    MayStop,
    Regrouped,
    Unfused,
    TooShort,
    TooLarge,
    Cold,
    Pragma,
    LeftToVectorizer,
    /// The loop carries nothing, or has had its remark.
    NothingToSay,
    /// The planner has a bug.
    FailedCheck(Fault),
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::NeedsFastMath => "needs -ffast-math",
            Self::Emulated => "the target has no instructions for the arithmetic that it needs",
            Self::InexactVectors => "the target's vectors would change its floats",
            Self::MayBranch => "the back end might then branch on its data",
            Self::ThroughputBound => "the code is throughput-bound",
            Self::AlreadyShort => "no other shape is faster",
            Self::NotCritical => "another chain sets the pace",
            Self::BackEndIdiom => "the back end makes fewer instructions of it as it is",
            Self::LeftToBackEnd => "the back end orders three terms by itself",
            Self::Registers => "it would need more registers than the target has",
            Self::OptimizedForSize => "the code is optimised for size",
            Self::NotLinear => "its recurrence is not linear",
            Self::Branches => "its body branches",
            Self::CannotCopy => "it has an instruction that must not be copied",
            Self::MayOverlap => "its stores may overlap its loads",
            Self::EffectsBeforeExit => "it has an early exit, and effects that cannot wait for it",
            Self::FloatDecidesExit => "how its floats round decides when it ends",
            Self::Feedback => "feedback would magnify a change in how its floats round",
            Self::Differences => "it takes differences that would magnify its state's rounding",
            Self::RunningProduct => "a regrouped float product could drift, or overflow",
            Self::NoWiderFloat => "the target has no wider float for its multiplier's powers",
            Self::Dependent => "an iteration needs what an earlier one computes",
            Self::Calls => "it has a call that may change what its inner loops use",
            Self::Uncounted => "its trip count is not known when it starts",
            Self::MayStop => "it may end early, and later iterations read other memory",
            Self::Regrouped => {
                "fast-math lets LLVM regroup its recurrence, which lanes would round otherwise"
            }
            Self::Unfused => "LLVM may round the products that lanes would fuse with their sum",
            Self::TooShort => "it is too short to gain",
            Self::TooLarge => "the code would grow too much",
            Self::Cold => "it is cold",
            Self::Pragma => "a loop pragma, -O1 or -fno-unroll-loops forbids it",
            Self::LeftToVectorizer => "the loop vectoriser can do it",
            Self::NothingToSay => "it has no recurrence",
            Self::FailedCheck(fault) => {
                return write!(formatter, "the plan failed its check: {fault}");
            }
        })
    }
}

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
    Guard,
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
            Self::Guard => "its guard passes where its assumption fails",
            Self::NeverRuns => "no trial got past its guards",
        })
    }
}
