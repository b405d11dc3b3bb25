//! What a choice depends on besides the loop.

use crate::plan::{Downstream, Machine};

#[derive(Clone, Copy)]
pub struct Situation<'a> {
    /// The function's own processor.
    pub machine: Machine<'a>,
    pub downstream: Downstream,
    pub subject: Subject,
    /// How many operations may be added.
    pub budget: usize,
}

/// What the problem was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Original,
    /// A copy that assumptions have made simpler. The original may not be counted although it is.
    Version {
        original_is_counted: bool,
    },
}

/// Which processor a fast path is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Processor {
    Own,
    /// One with wider vectors, for which a test at run time must look.
    Dispatched,
}
