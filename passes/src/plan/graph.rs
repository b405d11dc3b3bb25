//! The dependence graph: the operations of a loop or of straight-line code, and what each reads.
//! Plans add their operations to the same graph, so one cost model judges old and new code.

use std::ops::{Index, IndexMut};

use bitflags::bitflags;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Type;

#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    /// The operations that run, each after its operands. Inputs and constants are not among them.
    pub order: Vec<Id>,
    /// The first operation of each basic block, ascending.
    pub block_starts: Vec<Id>,
    /// Where phis and loads get their values, if that is known.
    pub feeds: FxHashMap<Id, Feed>,
    pub scope: Scope,
}

/// What a graph was read from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Straight,
    /// The blocks of a loop that lie outside its inner loops.
    OuterLoop,
    InnermostLoop,
}

/// A node's place in its graph. Operations that were read from IR ascend in program order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    pub ty: Type,
    pub operands: SmallVec<[Id; 4]>,
    pub flags: Flags,
    pub traits: Traits,
    /// The instruction that a planned node is a copy of.
    pub origin: Option<Id>,
}

/// A value that reaches a phi or a load from `distance` iterations back.
#[derive(Clone, Copy, Debug)]
pub struct Feed {
    /// The phi's value on the back edge, or the store that the load reads.
    pub from: Id,
    pub distance: u32,
}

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
    ShiftRight,
    Cast(Cast),
    Compare(Predicate),
    Abs,
    Freeze,
    /// Its operand, hidden from later passes so that they cannot regroup across it.
    Pin,
    /// A pointer plus a number of bytes.
    Offset,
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
    /// Leaves the loop if its operand has this value.
    LeaveIf(bool),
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
    PointerToInt,
}

/// A test of whether one number is less, or else greater, than another.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub less: bool,
    pub or_equal: bool,
    pub signed: bool,
}

/// The tests that plans make: unsigned for integers, ordered for floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Equal,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    Free,
    /// A phi that joins branches.
    Merge,
    Address,
    Simple,
    Compare,
    /// A comparison or overflow bit that the target keeps in its carry flag.
    Carry,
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
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = (Id, &Node)> {
        (0..).map(Id).zip(&self.nodes)
    }

    /// The id that the next node will get.
    pub fn next_id(&self) -> Id {
        Id(self.nodes.len() as u32)
    }

    pub fn push(&mut self, node: Node) -> Id {
        let id = self.next_id();
        self.nodes.push(node);
        id
    }

    /// Forgets the nodes from `first` on.
    pub fn truncate(&mut self, first: Id) {
        self.nodes.truncate(first.index());
    }

    /// The start of the basic block that holds `id`.
    pub fn block_of(&self, id: Id) -> Id {
        self.block_starts[self.block_starts.partition_point(|&start| start <= id) - 1]
    }

    /// The operands of `id` in this iteration and, for a phi or a load, its feed.
    pub fn sources(&self, id: Id) -> impl Iterator<Item = Feed> {
        let node = &self[id];
        let fed = matches!(node.op, Op::Phi | Op::Load);
        let feed = fed.then(|| self.feeds.get(&id).copied()).flatten();
        let operands = if node.op == Op::Phi { &[] } else { &node.operands[..] };
        operands.iter().map(|&from| Feed { from, distance: 0 }).chain(feed)
    }
}

impl Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.index()]
    }
}

impl IndexMut<Id> for Graph {
    fn index_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}

impl Feed {
    /// Stores of up to this many iterations back have yet to reach memory. A scalar load can take
    /// its value from one, but a vector load across several must wait.
    pub const IN_FLIGHT: u32 = 4;
}

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The ids from this one up to, but not including, `end`.
    pub fn until(self, end: Id) -> impl DoubleEndedIterator<Item = Id> {
        (self.0..end.0).map(Id)
    }
}

impl Node {
    pub fn new(op: Op, ty: Type, operands: &[Id]) -> Self {
        let (flags, traits) = Default::default();
        Self { op, ty, operands: operands.into(), flags, traits, origin: None }
    }

    pub fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.op, Op::Int(_) | Op::Float(_))
    }

    /// Whether its value is there before the graph's code starts.
    pub fn is_given(&self) -> bool {
        self.is_constant() || self.op == Op::Input
    }

    pub fn int_value(&self) -> Option<i64> {
        match self.op {
            Op::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn float_value(&self) -> Option<f64> {
        match self.op {
            Op::Float(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub fn has_one_use(&self) -> bool {
        self.traits.contains(Traits::SINGLE_USE)
    }

    /// The operator whose chains this operation can be part of.
    pub fn operator(&self) -> Option<Operator> {
        match self.op {
            Op::Join(operator) => Some(operator),
            Op::Sub | Op::Neg | Op::MulAdd => Some(Operator::Add),
            _ => None,
        }
    }

    /// Whether the operation may trade operands with its neighbours in a chain.
    pub fn may_regroup(&self) -> bool {
        let needed = match self.operator() {
            _ if !self.ty.is_float() => Flags::empty(),
            Some(Operator::Add) => Flags::REASSOC | Flags::NO_SIGNED_ZEROS,
            // A signalling NaN, or a zero of either sign, would make the order matter.
            Some(Operator::MinNum | Operator::MaxNum) => {
                Flags::REASSOC | Flags::NO_SIGNED_ZEROS | Flags::NO_NANS
            }
            _ => Flags::REASSOC,
        };
        self.flags.contains(needed)
    }
}

impl Op {
    pub const QUOTIENT: Self = Self::Divide { signed: false, remainder: false };
    pub const REMAINDER: Self = Self::Divide { signed: false, remainder: true };

    pub fn float(value: f64) -> Self {
        Self::Float(value.to_bits())
    }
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
