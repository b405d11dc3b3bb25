//! Has each innermost loop planned, and puts a faster loop ahead of those that gain.

mod screen;
mod write;

use std::cell::OnceCell;

use either::Either;
use rustc_hash::FxHashMap;

use self::write::Planned;
use super::{Round, remarks};
use crate::ir::{Block, Change, Function, Loop};
use crate::pass::Point;
use crate::plan::blocking::{self, Candidate, Stage};
use crate::plan::{Hardware, Machine, Refusal, check};
use crate::read::depth::Depths;
use crate::read::problem::SimpleLoop;
use crate::read::region::{self, Region};

/// The option that marks the loops that this pass has made or worked on.
pub const DONE: &str = "espalier.blocked";
/// The option that marks a copy that runs what large blocks leave, and is to get smaller ones.
const TAIL: &str = "espalier.tail";
/// The function attribute that counts the operations added so far, for later runs of the pass.
const GROWTH: &str = "espalier-growth";
/// A loop that is expected to run fewer iterations than this in a call of its function is cold.
const COLD_FREQUENCY: f64 = 0.05;

/// A loop with an early exit is usually short, so its code grows only if it is expected to do this
/// much of its function's work, and is not one of many inlined copies.
const LEAST_SHARE: f64 = 0.25;

/// Blocks loops until they have added `max_growth` operations.
pub fn rebalance(function: &mut Function, round: Round, max_growth: usize) {
    let stage = match round.point {
        Some(Point::BeforeVectorizers) => Stage::BeforeVectorizer,
        Some(Point::Last) => Stage::AfterVectorizer,
        None => Stage::Only,
    };
    let typical = Hardware::typical();
    let hardware = Some(round.hardware.unwrap_or(&typical));
    let is_small = super::is_for_size(function);
    if is_small && !remarks::are_wanted(function) {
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
        let planner = Planner {
            function,
            machine,
            stage,
            budget: max_growth.saturating_sub(growth),
            is_small,
            depths: Depths::new(function),
            all_work: OnceCell::new(),
        };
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
                write::write(function, planned);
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

struct Planner<'a, 'f> {
    function: &'f Function,
    machine: Machine<'a>,
    stage: Stage,
    budget: usize,
    is_small: bool,
    depths: Depths<'f>,
    all_work: OnceCell<f64>,
}

impl<'f> Planner<'_, 'f> {
    fn plan<'a>(&self, region: &'a Region<'f>, l: Loop<'f>) -> Result<Planned<'a, 'f>, Refusal> {
        let function = self.function;
        // Most loops end here, before the cost of reading them.
        if self.stage == Stage::AfterVectorizer && !screen::has_slow_phi(l.header()) {
            return Err(Refusal::NothingToSay);
        }
        // A remark should give the more telling reasons below.
        let simple = SimpleLoop::new(region);
        if !remarks::are_wanted(function) {
            simple?;
        }
        let code = region.read(function);
        if !screen::may_carry(&code.graph) {
            return Err(Refusal::NothingToSay);
        }
        if self.is_small {
            return Err(Refusal::OptimizedForSize);
        }
        if is_forbidden(l) && !is_tail(l) {
            return Err(Refusal::Pragma);
        }
        let simple = simple?;
        if self.budget < blocking::SMALLEST_GROWTH {
            return Err(Refusal::TooLarge);
        }
        let mut reading = simple.read(function, &self.depths, code)?;
        reading.problem.is_tail = is_tail(l);
        let candidate = Candidate::new(&reading.problem, self.machine, self.stage)?;
        let is_cold = function.has_attribute("cold")
            || function.is_cold_in_profile(l.header())
            || function.frequency(l.header()) < COLD_FREQUENCY
            || !reading.problem.exits.is_empty() && self.share_of_work(region) < LEAST_SHARE;
        if is_cold && !is_tail(l) {
            return Err(Refusal::Cold);
        }
        let blocked = candidate.plan(self.budget)?;
        check::blocked(&reading.problem, &blocked).map_err(Refusal::FailedCheck)?;
        Ok(Planned { simple, reading, blocked })
    }

    fn share_of_work(&self, region: &Region<'f>) -> f64 {
        let work = |block: Block| {
            let size = block.instructions().filter(|it| !it.is_debug_info()).count();
            self.function.frequency(block) * size as f64
        };
        let all = self.all_work.get_or_init(|| self.function.blocks().map(work).sum());
        region.blocks.iter().copied().map(work).sum::<f64>() / all
    }
}

fn is_tail(l: Loop) -> bool {
    l.option(TAIL).is_some()
}

fn is_forbidden(l: Loop) -> bool {
    let disables = [
        ("llvm.loop.disable_nonforced", 1),
        ("llvm.loop.vectorize.enable", 0),
        ("llvm.loop.vectorize.width", 1),
        ("llvm.loop.interleave.count", 1),
        ("llvm.loop.unroll.disable", 1),
        ("llvm.loop.unroll.count", 1),
    ];
    disables.into_iter().any(|(name, value)| l.option(name) == Some(value))
}
