//! The operations that a graph is made of, and what is known of each.

use bitflags::bitflags;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Defined before the graph's code starts.
    Input,
    /// The result of an inner loop.
    InnerResult,
    /// A constant in every lane, sign-extended.
    Int(i64),
    /// A constant in every lane, as the bits of an `f64`.
    Float(u64),
    /// A phi of the loop's header. Its operand, if it has one, is its value on entry.
    Phi,
    /// The number of a loop's iteration, from zero.
    Counter,
    Join(Operator),
    Sub,
    Neg,
    /// `a * b + c`, rounded once or twice.
    MulAdd,
    /// Of unsigned integers unless it says otherwise, or of floats.
    Divide {
        signed: bool,
        remainder: bool,
    },
    ShiftLeft,
    ShiftRight {
        signed: bool,
    },
    Cast(Cast),
    Compare(Predicate),
    /// Its second operand if its first is true, and otherwise its third.
    Select,
    Bits(Bits),
    /// A sum or a difference that stops at the end of its type.
    Saturate {
        subtracts: bool,
        signed: bool,
    },
    Abs,
    /// Whether a float is at most half of the largest finite one. No fast-math attribute can fold
    /// this.
    IsFinite,
    Freeze,
    /// Its operand, hidden from later passes so that they cannot regroup across it.
    Pin,
    /// A pointer plus a number of bytes.
    Offset,
    /// A pointer plus its indices, each scaled. If all are constants, they come to `offset` bytes.
    Address {
        offset: Option<i64>,
    },
    /// A pointer as a number.
    PointerBits,
    /// The same, for a pointer of the access at this place in the loop's list.
    AddressOf(usize),
    Load,
    /// Operands: the value, the address.
    Store,
    Splat,
    /// A vector of its operands.
    Vector,
    /// Lanes of the first two operands, chosen by the third; a negative choice is any value.
    Shuffle,
    Extract(u32),
    /// Whether every lane is true.
    All,
    /// How many lanes are true.
    Count,
    /// Leaves the loop if its operand has this value.
    LeaveIf(bool),
    /// Leaves the loop unless its operand is true, so that the original's code runs this block.
    GiveUpUnless(Doubt),
    /// An operation of which plans know only the cost. They can copy it but not make one.
    Other(Work),
}

/// The associative and commutative operations. The type says whether a sum is of floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Mul,
    And,
    Or,
    Xor,
    SMin,
    SMax,
    UMin,
    UMax,
    MinNum,
    MaxNum,
    Minimum,
    Maximum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cast {
    Truncate,
    ZeroExtend,
    SignExtend,
    /// Between two float formats.
    Float,
    /// Of an unsigned integer.
    ToFloat,
}

/// Why a block of floats may be given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// Its results may not be finite, which is rare.
    Overflow,
    /// Its inputs may also cancel, which is common.
    Cancellation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bits {
    /// Shifts its first two operands as one word, by the third. A rotate has them equal.
    FunnelLeft,
    FunnelRight,
    SwapBytes,
    Reverse,
    CountOnes,
    CountLeadingZeros,
    CountTrailingZeros,
}

/// A test of whether one number is less, or else greater, than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Comparison {
    pub less: bool,
    pub or_equal: bool,
    pub signed: bool,
}

/// A test of integers or pointers. Plans also test floats, for which a NaN makes it false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Equal,
    NotEqual,
    Order(Comparison),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    Free,
    /// A phi that joins branches.
    Merge,
    Simple,
    /// A comparison of floats, or an overflow bit.
    Compare,
    SquareRoot,
    Convert,
    Shuffle,
    /// An intrinsic that is a few instructions long.
    Intrinsic,
    Branch,
    Call,
}

bitflags! {
    /// What an operation may assume or do, in the bridge's encoding.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        const REASSOC = 1;
        const NO_SIGNED_ZEROS = 2;
        const CONTRACT = 4;
        const NO_NANS = 8;
        const NO_UNSIGNED_WRAP = 16;
        const DISJOINT = 32;
        const RECIPROCAL = 64;
        const NO_INFINITIES = 128;
    }

    /// How an operation sits in its function.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Traits: u8 {
        const SINGLE_USE = 1;
        /// Some iterations skip it.
        const CONDITIONAL = 2;
        /// A copy with vector operands does the same in each lane.
        const LANEWISE = 4;
        /// It touches memory other than by a plain load or store, or may not return.
        const EFFECTS = 8;
        /// A minimum or maximum spelled as a comparison and a select.
        const SELECTED = 16;
        /// A load of a value that a register can keep from an earlier iteration.
        const FORWARDED = 32;
        /// A comparison or overflow bit that the target keeps in its carry flag.
        const CARRY = 64;
    }
}

impl Op {
    pub const QUOTIENT: Self = Self::Divide { signed: false, remainder: false };
    pub const REMAINDER: Self = Self::Divide { signed: false, remainder: true };
    pub const AT_LEAST: Self = Self::Compare(Predicate::AT_LEAST);
    pub const EQUAL: Self = Self::Compare(Predicate::Equal);

    pub fn float(value: f64) -> Self {
        Self::Float(value.to_bits())
    }

    /// Whether it is an intrinsic that may take a few instructions.
    pub fn is_compound(self) -> bool {
        use Bits::*;
        matches!(
            self,
            Self::Other(Work::Intrinsic)
                | Self::Saturate { .. }
                | Self::Bits(Reverse | CountOnes | CountLeadingZeros | CountTrailingZeros)
        )
    }
}

impl Predicate {
    /// Of unsigned integers, or of floats.
    pub const AT_LEAST: Self =
        Self::Order(Comparison { less: false, or_equal: true, signed: false });
}

impl Operator {
    /// The name of LLVM's integer instruction, or of its intrinsic.
    pub fn name(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Mul => "mul",
            Self::And => "and",
            Self::Or => "or",
            Self::Xor => "xor",
            Self::SMin => "smin",
            Self::SMax => "smax",
            Self::UMin => "umin",
            Self::UMax => "umax",
            Self::MinNum => "minnum",
            Self::MaxNum => "maxnum",
            Self::Minimum => "minimum",
            Self::Maximum => "maximum",
        }
    }

    /// The minima and maxima: joining a value with itself gives that value.
    pub const EXTREMA: [Self; 8] = [
        Self::SMin,
        Self::SMax,
        Self::UMin,
        Self::UMax,
        Self::MinNum,
        Self::MaxNum,
        Self::Minimum,
        Self::Maximum,
    ];

    /// The flags that a regrouped operation keeps, if every old one had them. Without `reassoc`
    /// the back end leaves its shape alone; `nnan` and `ninf` go because a new intermediate can
    /// overflow, and `nsw` and a product's `nuw` because one can wrap.
    pub fn surviving_flags(self) -> Flags {
        let rounding = Flags::NO_SIGNED_ZEROS | Flags::CONTRACT;
        match self {
            Self::Add => rounding | Flags::NO_UNSIGNED_WRAP,
            Self::MinNum | Self::MaxNum | Self::Minimum | Self::Maximum => {
                rounding | Flags::NO_NANS
            }
            _ => rounding,
        }
    }
}
