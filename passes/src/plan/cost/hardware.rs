//! A processor: its units, its registers and how much it has in flight.

use enum_map::{Enum, EnumMap, enum_map};

use crate::plan::{Element, FloatKind, Lanes, Op, Operator, Type};

/// A number of clock cycles.
pub type Time = i64;

#[derive(Clone, Debug)]
pub struct Hardware {
    pub units: EnumMap<Unit, UnitTiming>,
    pub issue_width: u32,
    /// How many operations can be in flight.
    pub window: u32,
    pub registers: u32,
    pub vector_registers: u32,
    pub word_bits: u32,
    /// The vector width that the function prefers, or zero.
    pub vector_bits: u32,
    pub fuses_multiply_add: bool,
    /// Whether one instruction takes a vector from the ends of two others.
    pub splices_vectors: bool,
    /// The formats that it has instructions for.
    pub floats: EnumMap<FloatKind, bool>,
    /// Whether its vectors treat floats otherwise than its scalars, as by flushing subnormals.
    pub has_inexact_vectors: bool,
    /// Whether LLVM may vectorise a strict sum of products, which then rounds each product.
    pub vectorizes_strict_sums: bool,
    /// Whether its back end may make a branch of an integer minimum or maximum in a loop.
    pub branches_for_extrema: bool,
    /// The widest integers that it multiplies, and divides, without a call.
    pub widest_product: u32,
    pub widest_quotient: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub enum Unit {
    Integer,
    Multiply,
    Divide,
    Branch,
    Vector,
    VectorMultiply,
    Shuffle,
    FloatAdd,
    FloatMultiply,
    FloatFused,
    FloatDivide,
    Load,
    VectorLoad,
    Store,
}

#[derive(Clone, Copy, Debug)]
pub struct UnitTiming {
    pub latency: Time,
    /// The cycles between one operation's start and the next one's.
    pub interval: f64,
}

impl Hardware {
    /// A present-day core without vectors, for what a target does not describe.
    pub fn typical() -> Self {
        let timing = |latency, interval| UnitTiming { latency, interval };
        let units = enum_map! {
            Unit::Integer => timing(1, 0.25),
            Unit::Multiply => timing(3, 1.0),
            Unit::Divide => timing(16, 6.0),
            Unit::Branch => timing(1, 0.75),
            Unit::Vector => timing(1, 0.33),
            Unit::VectorMultiply | Unit::FloatMultiply | Unit::FloatFused => timing(4, 0.5),
            Unit::Shuffle => timing(1, 1.0),
            Unit::FloatAdd => timing(3, 0.5),
            Unit::FloatDivide => timing(13, 4.0),
            Unit::Load => timing(4, 0.5),
            Unit::VectorLoad => timing(6, 0.5),
            Unit::Store => timing(0, 1.0),
        };
        Self {
            units,
            issue_width: 4,
            window: 256,
            registers: 16,
            vector_registers: 16,
            word_bits: 64,
            vector_bits: 0,
            fuses_multiply_add: false,
            splices_vectors: true,
            floats: EnumMap::from_fn(|kind| matches!(kind, FloatKind::Single | FloatKind::Double)),
            has_inexact_vectors: false,
            vectorizes_strict_sums: false,
            branches_for_extrema: false,
            widest_product: u32::MAX,
            widest_quotient: 64,
        }
    }

    /// Whether the back end makes a call of an integer operation, whose second operand is
    /// `constant` if that is known.
    pub fn calls_for(&self, op: Op, ty: Type, constant: Option<i64>) -> bool {
        let widest = match op {
            Op::Join(Operator::Mul) => self.widest_product,
            Op::Divide { .. } => self.widest_quotient,
            _ => return false,
        };
        let is_shift = constant.is_some_and(|it| it.unsigned_abs().is_power_of_two());
        ty.is_int() && ty.bits() > widest && !is_shift
    }

    /// How many registers a value of this type is split over.
    pub fn pieces(&self, ty: Type) -> u32 {
        let pieces = match ty.element {
            _ if ty.is_vector() && self.vector_bits == 0 => ty.lane_count(),
            _ if ty.is_vector() => {
                ty.lane_count().saturating_mul(ty.bits()).div_ceil(self.vector_bits)
            }
            Element::Int(bits) => bits.div_ceil(self.word_bits),
            _ => 1,
        };
        pieces.clamp(1, u16::MAX.into())
    }

    /// The most precise format that is about as quick as `ty`.
    pub fn more_precise(&self, ty: Type) -> Type {
        let wider = match ty.float_kind() {
            // A target need not have them in any other format, and they cannot be taken apart.
            _ if matches!(ty.lanes, Lanes::Scalable(_)) => return ty,
            Some(FloatKind::Half | FloatKind::Brain | FloatKind::Single) => FloatKind::Double,
            Some(FloatKind::Double) if !ty.is_vector() => FloatKind::X87,
            _ => return ty,
        };
        if self.floats[wider] { ty.of(Element::Float(wider)) } else { ty }
    }
}

impl Unit {
    /// The larger group of ports that this unit's operations also occupy.
    pub(super) fn within(self) -> Option<Self> {
        match self {
            Self::Multiply | Self::Divide | Self::Branch => Some(Self::Integer),
            Self::FloatFused => Some(Self::FloatMultiply),
            Self::VectorLoad => Some(Self::Load),
            Self::VectorMultiply
            | Self::Shuffle
            | Self::FloatAdd
            | Self::FloatMultiply
            | Self::FloatDivide => Some(Self::Vector),
            Self::Integer | Self::Vector | Self::Load | Self::Store => None,
        }
    }
}
