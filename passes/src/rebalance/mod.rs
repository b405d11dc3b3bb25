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
mod round;
mod selects;
mod trees;
mod write;

use self::round::Round;
use crate::ir::{Change, Function};
use crate::parameters::{Kind, Parameter, Parameters};
use crate::pass::{FunctionPass, Permissions, Placement, Point};
use crate::read::hardware;
use crate::schedule;

pub use abstain::LeftToLinker;

pub const NAME: &str = "rebalance-adds";

const TREES: Parameter = Parameter { name: "trees", kind: Kind::Switch };
const LOOPS: Parameter = Parameter { name: "loops", kind: Kind::Switch };
const NESTS: Parameter = Parameter { name: "nests", kind: Kind::Switch };
const MAX_GROWTH: Parameter = Parameter { name: "max-growth", kind: Kind::Count };
const DISPATCH: Parameter = Parameter { name: "dispatch", kind: Kind::Switch };
pub const PARAMETERS: &[Parameter] =
    &[TREES, LOOPS, NESTS, DISPATCH, MAX_GROWTH, schedule::DATAPATH];

/// The most instructions that fast paths may add for one function.
const DEFAULT_GROWTH: usize = 2000;

/// One change can make another worth while. Repeating until none does makes a second run of the
/// pass a no-op; in practice the second round already finds nothing.
const MOST_ROUNDS: usize = 8;

pub fn build(parameters: &Parameters, placement: Option<Placement>) -> Box<dyn FunctionPass> {
    Box::new(Rebalance {
        placement,
        trees: parameters.get(TREES).unwrap_or(true),
        loops: parameters.get(LOOPS).unwrap_or(true),
        dispatch: parameters.get(DISPATCH).unwrap_or(true),
        limits: loops::Limits {
            max_growth: parameters.get(MAX_GROWTH).unwrap_or(DEFAULT_GROWTH),
            nests: parameters.get(NESTS).unwrap_or(true),
        },
        processors: hardware::Cache::default(),
        datapath: schedule::Options::if_given(parameters),
    })
}

struct Rebalance {
    /// Where in a compiler's pipeline it runs; none if a user placed it.
    placement: Option<Placement>,
    trees: bool,
    loops: bool,
    dispatch: bool,
    limits: loops::Limits,
    processors: hardware::Cache,
    /// If there is one, it takes the place of the function's processor.
    datapath: Option<schedule::Options>,
}

impl FunctionPass for Rebalance {
    fn run(&self, function: &mut Function) {
        let point = self.placement.as_ref().map(|it| it.point);
        let pipeline = self.placement.as_ref().and_then(|it| it.pipeline.get());
        let has = |point| pipeline.is_some_and(|it| it.points.contains(&point));
        let datapath = self.datapath.as_ref();
        // Loops have one turn ahead of the vectorisers, where functions can be added if possible.
        let is_turn_of_loops = match point {
            Some(Point::Early) => has(Point::BeforeVectorizers),
            Some(Point::BeforeVectorizers) => !has(Point::Early) || !has(Point::BeforeVectorizers),
            Some(Point::Last) | None => true,
        };
        let wants_loops =
            self.loops && is_turn_of_loops && datapath.is_none() && !function.is_helper();
        let wants_trees = self.trees && point != Some(Point::Early);
        if abstain::is_switched_off(function, point)
            || datapath.is_none() && abstain::is_for_gpu(function)
        {
            return;
        }
        if point == Some(Point::Last) {
            loops::gate::open_all(function);
        }
        let hardware = if datapath.is_none() { self.processors.of(function) } else { None };
        for is_first in (0..MOST_ROUNDS).map(|round| round == 0) {
            let round = Round {
                point,
                permissions: pipeline.map_or(Permissions::ALL, |it| it.permissions),
                hardware: hardware.as_ref(),
                processors: self.dispatch.then_some(&self.processors),
                datapath,
                is_first: is_first && !function.is_helper(),
            };
            // A new tree can make its loop worth blocking. A pipeline's own run is not repeated.
            if wants_loops && (is_first || point.is_none()) {
                loops::rebalance(function, round, self.limits);
            }
            let may_repeat = wants_trees && trees::rebalance(function, round);
            if function.commit() == Change::Nothing || !may_repeat {
                break;
            }
        }
    }
}
