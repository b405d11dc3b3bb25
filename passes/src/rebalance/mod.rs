//! `rebalance-adds`: shortens the chains of arithmetic that code waits on.
//!
//! ```llvm
//! %ab = add i32 %a, %b              %ab = add i32 %a, %b
//! %abc = add i32 %ab, %c      =>    %cd = add i32 %c, %d
//! %sum = add i32 %abc, %d           %sum = add i32 %ab, %cd
//! ```
//!
//! Each region of a function is read into a graph, planned as plain data, and only then written
//! back, so what the pass declines it has not touched. It declines where the target would not run
//! the result faster, and says why in a remark.

mod abstain;
mod forward;
mod loops;
mod pragmas;
mod remarks;
mod selects;
mod trees;
mod write;

use crate::ir::{Change, Function};
use crate::parameters::{Kind, Parameter, Parameters};
use crate::pass::{FunctionPass, Permissions, Placement, Point};
use crate::plan::Hardware;
use crate::read::hardware;
use crate::schedule;

pub use abstain::LeftToLinker;

pub const NAME: &str = "rebalance-adds";

const TREES: Parameter = Parameter { name: "trees", kind: Kind::Switch };
const LOOPS: Parameter = Parameter { name: "loops", kind: Kind::Switch };
const MAX_GROWTH: Parameter = Parameter { name: "max-growth", kind: Kind::Count };
pub const PARAMETERS: &[Parameter] = &[TREES, LOOPS, MAX_GROWTH, schedule::DATAPATH];

/// The most instructions that blocked loops may add to one function.
const DEFAULT_GROWTH: usize = 2000;

/// One change can make another worth while. Repeating until none does makes a second run of the
/// pass a no-op; in practice the second round already finds nothing.
const MOST_ROUNDS: usize = 8;

pub fn build(parameters: &Parameters, placement: Option<Placement>) -> Box<dyn FunctionPass> {
    Box::new(Rebalance {
        placement,
        trees: parameters.get(TREES).unwrap_or(true),
        loops: parameters.get(LOOPS).unwrap_or(true),
        max_growth: parameters.get(MAX_GROWTH).unwrap_or(DEFAULT_GROWTH),
        hardware: hardware::Cache::default(),
        datapath: schedule::Options::if_given(parameters),
    })
}

struct Rebalance {
    /// Where in a compiler's pipeline it runs; none if a user placed it.
    placement: Option<Placement>,
    trees: bool,
    loops: bool,
    max_growth: usize,
    hardware: hardware::Cache,
    /// If there is one, it takes the place of the function's processor.
    datapath: Option<schedule::Options>,
}

/// One go over a function.
#[derive(Clone, Copy)]
struct Round<'a> {
    point: Option<Point>,
    has_sequel: bool,
    permissions: Permissions,
    /// None for a module without a target, and for a datapath.
    hardware: Option<&'a Hardware>,
    datapath: Option<&'a schedule::Options>,
    /// Later rounds would only repeat its refusals.
    is_first: bool,
}

impl FunctionPass for Rebalance {
    fn run(&self, function: &mut Function) {
        let point = self.placement.as_ref().map(|it| it.point);
        let permissions = self.placement.as_ref().and_then(|it| it.permissions.get().copied());
        let permissions = permissions.unwrap_or(Permissions::ALL);
        let has_sequel = self.placement.as_ref().is_some_and(|it| it.has_sequel);
        let datapath = self.datapath.as_ref();
        if abstain::is_switched_off(function, point)
            || datapath.is_none() && abstain::is_for_gpu(function)
        {
            return;
        }
        if point == Some(Point::Last) {
            loops::anchor::remove_all(function);
            function.commit();
        }
        let hardware = if datapath.is_none() { self.hardware.of(function) } else { None };
        for is_first in (0..MOST_ROUNDS).map(|round| round == 0) {
            let round = Round {
                point,
                has_sequel,
                permissions,
                hardware: hardware.as_ref(),
                datapath,
                is_first,
            };
            // A new tree can make its loop worth blocking. A pipeline's own run is not repeated.
            if self.loops && datapath.is_none() && (is_first || point.is_none()) {
                loops::rebalance(function, round, self.max_growth);
            }
            let may_repeat = self.trees && trees::rebalance(function, round);
            if function.commit() == Change::Nothing || !may_repeat {
                break;
            }
        }
    }
}

/// Even a tree of the same operations can need more bytes, for the moves that it adds.
fn is_for_size(function: &Function) -> bool {
    function.has_attribute("optsize") || function.has_attribute("minsize")
}
