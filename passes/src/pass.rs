//! What a pass is: its row in the table, and what a host calls on it.

use std::sync::{Arc, OnceLock};

use crate::ir::Function;
use crate::parameters::{Parameter, Parameters};

/// A row of the table of passes.
pub struct Entry {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    pub role: Role,
    /// Makes the pass for a point of a compiler's pipeline, or for where a user named it.
    pub build: fn(&Parameters, Option<Placement>) -> Box<dyn FunctionPass>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Changes nothing, and so also runs on `optnone` functions.
    Inspector,
    Rewriter,
}

/// A pass is shown each function with a body, in turn.
pub trait FunctionPass {
    fn run(&self, function: &mut Function);

    /// Called in place of `run` for a function that `optnone` or bisection keeps from a named
    /// rewriter.
    fn skip(&self, _function: &Function) {}

    /// Called after the module's last function. An error ends the host.
    fn finish(&self) -> Result<(), String> {
        Ok(())
    }
}

/// A place in LLVM's default pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// The last place before the vectorisers where a pass may add functions.
    Early,
    BeforeVectorizers,
    Last,
}

/// Where a pass stands in a compiler's own pipeline.
#[derive(Clone)]
pub struct Placement {
    pub point: Point,
    /// Set once the pipeline is complete, which is after its early passes have been made.
    pub pipeline: Arc<OnceLock<Pipeline>>,
}

pub struct Pipeline {
    /// The points that it has. Hosts and kinds of link-time optimisation differ in that.
    pub points: Vec<Point>,
    pub permissions: Permissions,
}

/// What the compiler's flags let its own loop passes do, and so this plugin's too.
#[derive(Clone, Copy, Debug)]
pub struct Permissions {
    pub unrolling: bool,
    pub vectors: bool,
}

impl Permissions {
    pub const ALL: Self = Self { unrolling: true, vectors: true };
}
