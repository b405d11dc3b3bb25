//! Has each loop planned, and gives a fast path to those that gain.
//!
//! ```text
//! if n >= least && f.espalier(state, inputs) ran:     f.espalier:
//!     take its results, and leave                         decline unless the guards pass
//! the original loop, as it was                            run blocks, then a copy of the original
//! ```
//!
//! The fast path is a function of its own. So a short run or a failed guard gets the code that it
//! would have had, copies of one loop share one fast path, and that may be for another processor.
//! Where no function can be added, its blocks move into the caller.

mod call;
mod callee;
mod copy;
mod dispatch;
mod front;
pub mod gate;
mod hold;
mod joint;
mod odds;
mod planner;
mod screen;
mod shield;
mod signature;
mod version;
mod versions;
mod warm_up;
mod write;

use either::Either;
use rustc_hash::FxHashSet;

use self::planner::Planner;
use super::remarks;
use super::round::{DONE, Round, is_for_size};
use crate::ir::{Change, Function, Remark};
use crate::pass::Point;
use crate::plan::{Hardware, Machine, Refusal};
use crate::read::nest::{self, LEVELS_OF_LOOP, LEVELS_OF_NEST, Nest};

/// What the fast paths of one function may do.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The most operations that they may add.
    pub max_growth: usize,
    pub nests: bool,
}

/// The kinds of fast path, in the order in which they get their turns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    /// Lanes for a nest of so many levels.
    Nest(usize),
    Loop,
}

/// Adds fast paths until they come to the limit.
pub fn rebalance(function: &mut Function, round: Round, limits: Limits) {
    let is_last = round.point == Some(Point::Last);
    if is_for_size(function) && !remarks::are_wanted(function)
        || is_last && !function.blocks().any(screen::has_slow_phi)
    {
        return;
    }
    let nests = (LEVELS_OF_LOOP..=LEVELS_OF_NEST).filter(|_| limits.nests && !is_last);
    let kinds = Vec::from_iter(nests.map(Kind::Nest).chain([Kind::Loop]));
    let typical = Hardware::typical();
    let hardware = Some(round.hardware.unwrap_or(&typical));
    // Writing outdates the analyses, so the loops are found again after each one that changes.
    let mut tried = FxHashSet::default();
    loop {
        let growth: usize = function.attribute(signature::GROWTH).parse().unwrap_or(0);
        let mut nests = nest::nests(function, LEVELS_OF_NEST);
        nests.retain(is_untouched);
        let lowering = (!nests.is_empty()).then(|| function.target());
        let Some(lowering) = &lowering else { return };
        let budget = limits.max_growth.saturating_sub(growth);
        let planner = Planner::new(function, round, Machine { hardware, lowering }, budget);
        let turns = kinds.iter().flat_map(|&kind| nests.iter().map(move |nest| (kind, nest)));
        for (kind, nest) in turns.filter(|(kind, nest)| kind.suits(nest)) {
            if !tried.insert((kind, nest.l.header().id())) {
                continue;
            }
            let at = Either::Right(nest.l);
            match kind.add(&planner, nest) {
                Ok((said, added)) => {
                    said.into_iter().for_each(|remark| remarks::emit(function, at, || remark));
                    function.set_attribute(signature::GROWTH, &(growth + added).to_string());
                    break;
                }
                // Each refusal is reported once, though the loop may be seen again.
                Err(Refusal::NothingToSay) => {}
                Err(refusal)
                    if round.is_first && !is_last || matches!(refusal, Refusal::FailedCheck(_)) =>
                {
                    remarks::emit(function, at, || kind.explain(refusal));
                }
                Err(_) => {}
            }
        }
        drop(planner);
        if function.commit() == Change::Nothing {
            return;
        }
    }
}

impl Kind {
    fn suits(self, nest: &Nest) -> bool {
        match self {
            Self::Nest(levels) => nest.levels() == levels,
            Self::Loop => nest.levels() <= LEVELS_OF_LOOP,
        }
    }

    /// Returns its remarks and its size. The function changes only if it succeeds.
    fn add<'f>(
        self,
        planner: &Planner<'_, 'f>,
        nest: &Nest<'f>,
    ) -> Result<(Vec<Remark>, usize), Refusal> {
        if self != Self::Loop {
            return joint::overlap(planner, nest);
        }
        let mut built = versions::build(planner, nest)?;
        let said = built.versions.iter_mut().flat_map(|it| it.remarks.drain(..)).collect();
        let size = built.versions.iter().map(|version| version.size).sum();
        call::install(planner, nest, built);
        Ok((said, size))
    }

    fn explain(self, refusal: Refusal) -> Remark {
        match self {
            Self::Nest(_) => remarks::about_serial_nest(refusal),
            Self::Loop => remarks::about_refusal(refusal),
        }
    }
}

/// Whether neither this pass nor the vectoriser has worked on the loop.
fn is_untouched(nest: &Nest) -> bool {
    [DONE, "llvm.loop.isvectorized"].iter().all(|name| nest.l.option(name).is_none())
}
