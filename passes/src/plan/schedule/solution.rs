//! What the scheduler finds.

/// When each task of a problem runs, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub starts: Vec<Moment>,
    /// For a task that needs a resource, which of its units, from 0.
    pub units: Vec<Option<u32>>,
    pub cycles: u32,
    /// No schedule takes fewer cycles than this.
    pub lower_bound: u32,
}

/// A point in time. The end of one cycle comes before the start of the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    /// From 0.
    pub cycle: u32,
    /// The ticks since the cycle began, up to [`super::Delay::CYCLE`].
    pub offset: u32,
}

impl Schedule {
    pub fn is_proved_shortest(&self) -> bool {
        self.cycles == self.lower_bound
    }
}
