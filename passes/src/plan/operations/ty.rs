//! The types of values.

use enum_map::Enum;

/// A scalar, or a vector of scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub element: Element,
    pub lanes: Lanes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    Int(u32),
    Float(FloatKind),
    Pointer,
    /// Anything that arithmetic does not apply to.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lanes {
    Scalar,
    Fixed(u32),
    /// A run-time multiple of this many.
    Scalable(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Enum)]
pub enum FloatKind {
    Half,
    Brain,
    Single,
    Double,
    X87,
    Quad,
}

impl Type {
    pub const BOOL: Self = Self::int(1);
    pub const INDEX: Self = Self::int(64);
    pub const POINTER: Self = Self { element: Element::Pointer, lanes: Lanes::Scalar };
    pub const NOTHING: Self = Self { element: Element::Other, lanes: Lanes::Scalar };

    pub const fn int(bits: u32) -> Self {
        Self { element: Element::Int(bits), lanes: Lanes::Scalar }
    }

    /// The same number of lanes, of another element.
    pub fn of(self, element: Element) -> Self {
        Self { element, ..self }
    }

    /// `count` of this type side by side. Only a scalar can be widened by more than one.
    pub fn widened(self, count: u32) -> Self {
        if count == 1 { self } else { Self { lanes: Lanes::Fixed(count), ..self } }
    }

    pub fn scalar(self) -> Self {
        Self { lanes: Lanes::Scalar, ..self }
    }

    /// Whether it is one integer or one pointer.
    pub fn is_word(self) -> bool {
        !self.is_vector() && (self.is_int() || self.element == Element::Pointer)
    }

    pub fn is_vector(self) -> bool {
        self.lanes != Lanes::Scalar
    }

    pub fn is_int(self) -> bool {
        matches!(self.element, Element::Int(_))
    }

    pub fn is_float(self) -> bool {
        self.float_kind().is_some()
    }

    pub fn is_number(self) -> bool {
        self.is_int() || self.is_float()
    }

    /// Whether values of this type lie in a vector as they do in an array.
    pub fn is_packed(self) -> bool {
        self.is_number() && !self.is_vector() && self.bits() >= 8 && self.bits().is_power_of_two()
    }

    pub fn float_kind(self) -> Option<FloatKind> {
        match self.element {
            Element::Float(kind) => Some(kind),
            _ => None,
        }
    }

    pub fn lane_count(self) -> u32 {
        match self.lanes {
            Lanes::Scalar => 1,
            Lanes::Fixed(count) | Lanes::Scalable(count) => count,
        }
    }

    /// The width of one element. Whatever is not a number counts as a machine word.
    pub fn bits(self) -> u32 {
        match self.element {
            Element::Int(bits) => bits,
            Element::Float(FloatKind::Half | FloatKind::Brain) => 16,
            Element::Float(FloatKind::Single) => 32,
            Element::Float(FloatKind::X87) => 80,
            Element::Float(FloatKind::Quad) => 128,
            Element::Float(FloatKind::Double) | Element::Pointer | Element::Other => 64,
        }
    }
}

impl FloatKind {
    /// Numbers from `2^(1 - e)` up to `2^e` are normal. Formats with more range than an `f64`
    /// report its range, so that the bounds can be written as constants.
    pub fn max_exponent(self) -> i32 {
        match self {
            Self::Half => 15,
            Self::Brain | Self::Single => 127,
            Self::Double | Self::X87 | Self::Quad => 1023,
        }
    }
}
