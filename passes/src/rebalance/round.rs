//! One go over a function.

use crate::ir::Function;
use crate::pass::{Permissions, Point};
use crate::plan::{Downstream, Hardware};
use crate::read::hardware;
use crate::schedule;

/// The loop option of the loops that this pass has made, or put a fast path ahead of.
pub const DONE: &str = "espalier.blocked";

#[derive(Clone, Copy)]
pub struct Round<'a> {
    pub point: Option<Point>,
    pub permissions: Permissions,
    /// None for a module without a target, and for a datapath.
    pub hardware: Option<&'a Hardware>,
    /// Where to look up other processors; none if fast paths may not be built for them.
    pub processors: Option<&'a hardware::Cache>,
    pub datapath: Option<&'a schedule::Options>,
    /// Later rounds would only repeat its refusals.
    pub is_first: bool,
}

impl Round<'_> {
    pub fn downstream(self, function: &Function) -> Downstream {
        Downstream {
            vectorizers: matches!(self.point, Some(Point::Early | Point::BeforeVectorizers)),
            back_end: self.point == Some(Point::Last),
            ignores_float_flags: function.attribute("unsafe-fp-math") == "true",
        }
    }
}

/// Even a tree of the same operations can need more bytes, for the moves that it adds.
pub fn is_for_size(function: &Function) -> bool {
    function.has_attribute("optsize") || function.has_attribute("minsize")
}
