//! Has each innermost loop planned, and puts a faster loop ahead of those that gain.

pub mod anchor;
mod decide;
mod odds;
mod rest;
mod screen;
mod write;

use either::Either;
use rustc_hash::FxHashMap;

use self::decide::Planner;
use super::{Round, remarks};
use crate::ir::{Change, Function, Loop};
use crate::pass::Point;
use crate::plan::blocking::Stage;
use crate::plan::{Hardware, Machine, Refusal};
use crate::read::region::{self, Region};

/// The option that marks the loops that this pass has made or worked on.
pub const DONE: &str = "espalier.blocked";
/// The option that marks a copy that runs what large blocks leave, and is to get smaller ones.
const TAIL: &str = "espalier.tail";
/// The function attribute that counts the operations added so far, for later runs of the pass.
const GROWTH: &str = "espalier-growth";

/// Blocks loops until they have added `max_growth` operations.
pub fn rebalance(function: &mut Function, round: Round, max_growth: usize) {
    let stage = match round.point {
        Some(Point::BeforeVectorizers) => Stage::BeforeVectorizer,
        Some(Point::Last) => Stage::AfterVectorizer,
        None => Stage::Only,
    };
    let typical = Hardware::typical();
    let hardware = Some(round.hardware.unwrap_or(&typical));
    if super::is_for_size(function) && !remarks::are_wanted(function) {
        return;
    }
    if stage == Stage::AfterVectorizer && !function.blocks().any(screen::has_slow_phi) {
        return;
    }
    // Writing outdates the analyses, so the loops are found again after each one that changes.
    let mut declined = 0;
    loop {
        let growth: usize = function.attribute(GROWTH).parse().unwrap_or(0);
        let lowering = function.target();
        let machine = Machine { hardware, lowering: &lowering };
        let budget = max_growth.saturating_sub(growth);
        let planner = Planner::new(function, machine, stage, round.permissions, budget);
        for (region, l) in candidates(function).into_iter().skip(declined) {
            let verdict = planner.plan(&region, l);
            let report = verdict.as_ref().map(|it| &it.blocked).map_err(|refusal| *refusal);
            // A loop has its refusal explained at its first turn, and a tail is ours.
            let explains = round.is_first && stage != Stage::AfterVectorizer && !is_tail(l);
            let is_news = match report {
                Ok(_) | Err(Refusal::FailedCheck(_)) => true,
                Err(refusal) => explains && refusal != Refusal::NothingToSay,
            };
            if is_news {
                remarks::emit(function, Either::Right(l), || {
                    remarks::about_loop(if is_tail(l) { "tail" } else { "loop" }, report)
                });
            }
            if let Ok(planned) = verdict {
                function.set_attribute(GROWTH, &(growth + planned.blocked.size()).to_string());
                let entrance = write::write(function, planned);
                if let Some(entrance) = entrance.filter(|_| round.has_sequel) {
                    anchor::add(function, entrance);
                }
                break;
            }
            declined += 1;
        }
        drop(planner);
        if function.commit() == Change::Nothing {
            return;
        }
    }
}

/// The innermost loops that nothing has made parallel yet, in an order that edits keep.
fn candidates(function: &Function) -> Vec<(Region<'_>, Loop<'_>)> {
    let is_done = |l: &Loop| {
        l.option(DONE).is_some() && !is_tail(*l) || l.option("llvm.loop.isvectorized").is_some()
    };
    let regions = region::regions(function).into_iter();
    let loops = regions
        .filter_map(|region| Some((region.innermost_loop().filter(|l| !is_done(l))?, region)));
    let mut by_header: FxHashMap<_, _> =
        loops.map(|(l, region)| (l.header(), (region, l))).collect();
    function.blocks().filter_map(|block| by_header.remove(&block)).collect()
}

fn is_tail(l: Loop) -> bool {
    l.option(TAIL).is_some()
}
