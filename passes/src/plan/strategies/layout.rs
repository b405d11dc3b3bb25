//! How a block of iterations is laid out.

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub iterations: u32,
    /// The lanes of a vector, or one for scalar code.
    pub width: u32,
    pub lanes: LaneAxis,
}

/// What the lanes of a sum run over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneAxis {
    Iterations,
    /// The inputs in memory, of which an iteration may have several. Only cascades can do that.
    Elements,
}

impl Layout {
    /// One iteration at a time.
    pub const SERIAL: Self = Self { iterations: 1, width: 1, lanes: LaneAxis::Iterations };
}
