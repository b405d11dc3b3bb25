//! The hardware that a user describes: how many units, and how slow.

use std::str::FromStr;

use enum_map::{Enum, EnumMap, enum_map};

use crate::plan::{Graph, Machine, Node, Op, Operator, Unit, Work};

#[derive(Clone, Debug)]
pub struct Datapath {
    /// None is as many as the code can use.
    pub units: EnumMap<Resource, Option<u32>>,
    /// Whether a unit can start an operation in every cycle.
    pub pipelined: EnumMap<Resource, bool>,
    pub delays: EnumMap<Kind, Delay>,
}

/// A sort of unit that can run out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub enum Resource {
    Adder,
    Multiplier,
    Divider,
    MemoryPort,
}

/// Operations that take the same time on the same resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub enum Kind {
    /// Only wires.
    Free,
    Add,
    Multiply,
    Divide,
    Load,
    Store,
    Logic,
    Call,
}

/// A time in ticks, which are exact where floats would not be: 0.1 + 0.2 + 0.7 fits a cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Delay(pub u32);

impl Default for Datapath {
    fn default() -> Self {
        let cycles = enum_map! {
            // A store is written at the clock edge that ends its cycle.
            Kind::Free | Kind::Store => 0,
            Kind::Add | Kind::Load | Kind::Logic | Kind::Call => 1,
            Kind::Multiply => 2,
            Kind::Divide => 8,
        };
        let delays = cycles.map(|_, cycles| Delay(cycles * Delay::CYCLE));
        Self { units: EnumMap::default(), pipelined: EnumMap::default(), delays }
    }
}

impl Datapath {
    /// How many cycles an operation reaches into.
    pub fn span(&self, kind: Kind) -> u32 {
        self.delays[kind].0.div_ceil(Delay::CYCLE).max(1)
    }

    /// For how many cycles an operation keeps others from its unit.
    pub fn hold(&self, kind: Kind) -> u32 {
        if kind.resource().is_some_and(|it| self.pipelined[it]) { 1 } else { self.span(kind) }
    }
}

impl Resource {
    /// What users call a unit, such as `adder 1` for the first.
    pub fn unit(self, index: u32) -> String {
        let name = match self {
            Self::Adder => "adder",
            Self::Multiplier => "multiplier",
            Self::Divider => "divider",
            Self::MemoryPort => "memory port",
        };
        format!("{name} {}", index + 1)
    }
}

impl Kind {
    /// The kind of `node`, from the unit that the cost model gives it. A datapath differs from a
    /// processor in that its adders do no logic, and that casts and shuffles are only wires.
    pub fn of(graph: &Graph, node: &Node, machine: Machine) -> Self {
        let Some(unit) = Machine { hardware: None, ..machine }.cost(graph, node).unit else {
            return if node.op == Op::Neg && node.ty.is_int() { Self::Add } else { Self::Free };
        };
        match (unit, node.op) {
            (_, Op::Other(Work::Compare)) => Self::Add,
            (Unit::Shuffle | Unit::Branch, _) | (_, Op::Cast(_) | Op::Other(Work::Convert)) => {
                Self::Free
            }
            (Unit::Multiply | Unit::VectorMultiply | Unit::FloatMultiply, _) => Self::Multiply,
            (Unit::Divide | Unit::FloatDivide, _) => Self::Divide,
            (Unit::Load | Unit::VectorLoad, _) => Self::Load,
            (Unit::Store, _) => Self::Store,
            (_, Op::Other(Work::Call)) => Self::Call,
            (_, Op::Join(Operator::And | Operator::Or | Operator::Xor)) => Self::Logic,
            (_, Op::Join(_) | Op::Sub | Op::MulAdd | Op::Abs | Op::Compare(_)) => Self::Add,
            _ => Self::Logic,
        }
    }

    pub fn resource(self) -> Option<Resource> {
        match self {
            Self::Add => Some(Resource::Adder),
            Self::Multiply => Some(Resource::Multiplier),
            Self::Divide => Some(Resource::Divider),
            Self::Load | Self::Store => Some(Resource::MemoryPort),
            Self::Free | Self::Logic | Self::Call => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Free => "free",
            Self::Add => "add",
            Self::Multiply => "multiply",
            Self::Divide => "divide",
            Self::Load => "load",
            Self::Store => "store",
            Self::Logic => "logic",
            Self::Call => "call",
        }
    }
}

impl Delay {
    /// The ticks in a clock cycle.
    pub const CYCLE: u32 = 1_000_000;
    /// Tables have a row for each cycle, so a delay's length is capped.
    pub const MOST_CYCLES: u32 = 256;

    pub fn cycles(self) -> f64 {
        f64::from(self.0) / f64::from(Self::CYCLE)
    }
}

/// Reads a number of cycles, to the nearest tick.
impl FromStr for Delay {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let is_in_range = |cycles: &f64| (0.0..=Self::MOST_CYCLES.into()).contains(cycles);
        let cycles = text.parse().ok().filter(is_in_range).ok_or(())?;
        Ok(Self((cycles * f64::from(Self::CYCLE)).round() as u32))
    }
}
