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

use self::planner::Planner;
use super::remarks;
use super::round::{DONE, Round, is_for_size};
use crate::ir::{Change, Function};
use crate::pass::Point;
use crate::plan::{Hardware, Machine, Refusal};
use crate::read::nest::{self, Nest};

/// Adds fast paths until they come to `max_growth` operations.
pub fn rebalance(function: &mut Function, round: Round, max_growth: usize) {
    let is_last = round.point == Some(Point::Last);
    if is_for_size(function) && !remarks::are_wanted(function)
        || is_last && !function.blocks().any(screen::has_slow_phi)
    {
        return;
    }
    let typical = Hardware::typical();
    let hardware = Some(round.hardware.unwrap_or(&typical));
    // Writing outdates the analyses, so the loops are found again after each one that changes.
    let mut declined = 0;
    loop {
        let growth: usize = function.attribute(signature::GROWTH).parse().unwrap_or(0);
        let mut nests = nest::nests(function);
        nests.retain(is_untouched);
        let lowering = (nests.len() > declined).then(|| function.target());
        let Some(lowering) = &lowering else { return };
        let planner = Planner::new(
            function,
            round,
            Machine { hardware, lowering },
            max_growth.saturating_sub(growth),
        );
        for nest in &nests[declined..] {
            let at = Either::Right(nest.l);
            match versions::build(&planner, nest) {
                Ok(mut built) => {
                    let said = built.versions.iter_mut().flat_map(|it| it.remarks.drain(..));
                    said.for_each(|remark| remarks::emit(function, at, || remark));
                    let added: usize = built.versions.iter().map(|version| version.size).sum();
                    call::install(&planner, nest, built);
                    function.set_attribute(signature::GROWTH, &(growth + added).to_string());
                    break;
                }
                // Each refusal is reported once, though the loop may be seen again.
                Err(Refusal::NothingToSay) => {}
                Err(refusal)
                    if round.is_first && !is_last || matches!(refusal, Refusal::FailedCheck(_)) =>
                {
                    remarks::emit(function, at, || remarks::about_refusal(refusal));
                }
                Err(_) => {}
            }
            declined += 1;
        }
        drop(planner);
        if function.commit() == Change::Nothing {
            return;
        }
    }
}

/// Whether neither this pass nor the vectoriser has worked on the loop.
fn is_untouched(nest: &Nest) -> bool {
    [DONE, "llvm.loop.isvectorized"].iter().all(|name| nest.l.option(name).is_none())
}
