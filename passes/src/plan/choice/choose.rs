//! Gathers the offers for a loop, and assembles the best.

use log::debug;

use super::admission::Admitted;
use super::profit::{Baseline, Offer, SHORT_RUN};
use super::situation::{Processor, Situation, Subject};
use crate::plan::problem::Problem;
use crate::plan::strategies::assemble::{Request, assemble};
use crate::plan::strategies::candidate::Candidate;
use crate::plan::strategies::estimate::estimate;
use crate::plan::strategies::fast_path::FastPath;
use crate::plan::strategies::layouts::layouts;
use crate::plan::{Machine, Refusal};

/// The most operations that one stage may add.
const LARGEST_STAGE: usize = 700;
/// Blocks stop growing once twice the size is not so many times as fast.
const LEAST_STEP: f64 = 1.1;
/// No fast path adds fewer operations than this.
pub const SMALLEST_GROWTH: usize = 10;

pub struct Choice {
    pub path: FastPath,
    pub processor: Processor,
    /// How many iterations the original runs before the call, and how many more there must be.
    pub warm_up: u32,
    pub least_trips: u32,
    /// The cycles of an iteration of the original, and of each stage.
    pub before: f64,
    pub after: Vec<f64>,
}

/// `wider` is a processor that the fast path may be built for, to be looked for at run time.
pub fn choose(
    problem: &Problem,
    admitted: Admitted,
    situation: Situation,
    wider: Option<Machine>,
) -> Result<Choice, Refusal> {
    let baseline = Baseline::new(problem, admitted.before, situation.machine);
    let chooser = Chooser { problem, situation, wider, baseline };
    let blocked = admitted.linear.and_then(|candidate| chooser.choose(&candidate));
    blocked
        .or_else(|refusal| admitted.serial.and_then(|it| chooser.choose(&it).ok()).ok_or(refusal))
}

struct Chooser<'a> {
    problem: &'a Problem,
    situation: Situation<'a>,
    wider: Option<Machine<'a>>,
    baseline: Baseline,
}

impl Chooser<'_> {
    fn choose(&self, candidate: &Candidate) -> Result<Choice, Refusal> {
        let baseline = self.baseline;
        let (offers, refusal) = self.offers(candidate);
        let warm_up = |offer| self.warm_up(candidate, offer);
        let is_called = |it: &Offer| warm_up(*it) + baseline.least_to_call(*it) <= baseline.trips;
        let tail = |offer| self.tail(&offers, offer, warm_up(offer));
        let serial = |it| baseline.loss(it, warm_up(it)) + baseline.left_over(it, tail(it));
        let main = baseline.best(offers.iter().copied().filter(is_called), baseline.trips, serial);
        let main = main.ok_or(candidate.systems.serial.unwrap_or(refusal))?;
        let chosen = Vec::from_iter([main].into_iter().chain(tail(main)));

        let least = chosen.iter().map(|&it| baseline.least_to_call(it)).fold(u32::MAX, u32::min);
        let request = |&offer: &Offer| Request {
            layout: offer.estimate.layout,
            least_trips: baseline.least_to_enter(offer),
        };
        Ok(Choice {
            path: assemble(candidate, &Vec::from_iter(chosen.iter().map(request)))?,
            processor: main.processor,
            warm_up: warm_up(main),
            least_trips: least.max(candidate.template.least_trips),
            before: baseline.each,
            after: chosen.iter().map(|offer| offer.estimate.each).collect(),
        })
    }

    /// The layouts that gain on long runs, and the most telling reason against the others.
    fn offers(&self, candidate: &Candidate) -> (Vec<Offer>, Refusal) {
        let (mut offers, mut refusal) = (Vec::new(), Refusal::TooShort);
        let own = (self.situation.machine, Processor::Own);
        for (machine, processor) in
            [own].into_iter().chain(self.wider.map(|it| (it, Processor::Dispatched)))
        {
            let hardware = machine.hardware.expect("a fast path needs a processor to plan for");
            let mut layouts = layouts(candidate, hardware);
            layouts.retain(|it| it.iterations <= self.baseline.trips);
            layouts.retain(|it| it.width > 1 || processor == Processor::Own);
            // The pace of the last layout, if a larger one of its kind could still be of use.
            let (mut kind, mut pace) = (None, None);
            for layout in layouts {
                if kind.replace((layout.width, layout.lanes)) != Some((layout.width, layout.lanes))
                {
                    pace = Some(f64::INFINITY);
                }
                let Some(before) = pace else { continue };
                let trial =
                    assemble(candidate, &[Request { layout, least_trips: layout.iterations }]);
                let trial = trial.and_then(|path| estimate(path, machine));
                debug!("{processor:?} {layout:?}: {:.2} -> {trial:?}", self.baseline.each);
                pace = match trial {
                    Ok(it) => Some(it.each)
                        .filter(|each| each * LEAST_STEP < before && it.size < LARGEST_STAGE),
                    Err(_) => pace,
                };
                let why = match trial.map(|estimate| Offer { estimate, processor }) {
                    Ok(it) if !self.baseline.is_beaten_by(it) => Refusal::ThroughputBound,
                    Ok(it) if it.estimate.size > self.situation.budget.min(LARGEST_STAGE) => {
                        Refusal::TooLarge
                    }
                    Ok(it) => {
                        offers.push(it);
                        Refusal::TooShort
                    }
                    Err(why) => why,
                };
                if matches!(refusal, Refusal::TooShort | Refusal::ThroughputBound) {
                    refusal = why;
                }
            }
        }
        // Larger blocks might have gained, had there been more iterations.
        let is_short = !offers.is_empty() || self.baseline.trips < SHORT_RUN;
        (
            offers,
            if is_short && refusal == Refusal::ThroughputBound {
                Refusal::TooShort
            } else {
                refusal
            },
        )
    }

    /// Smaller blocks, for what `main` leaves over and for runs that are too short for it.
    fn tail(&self, offers: &[Offer], main: Offer, warm_up: u32) -> Option<Offer> {
        let (problem, size) = (self.problem, main.estimate.layout.iterations);
        let is_exact = problem.fixed_trips().is_some_and(|trips| trips % size == warm_up % size);
        // What is left over is nothing beside a run that is known to be longer than expected.
        let is_long = problem.profiled_trips.is_some_and(|trips| trips > self.baseline.trips);
        (problem.is_counted() && !is_exact && !is_long).then_some(())?;
        let trips = size * 3 / 4;
        let fits = |it: &Offer| {
            let Offer { estimate, processor } = *it;
            estimate.layout.iterations <= trips
                && (processor == main.processor || estimate.layout.width == 1)
                && estimate.size + main.estimate.size <= self.situation.budget
        };
        self.baseline.best(offers.iter().copied().filter(fits), trips, |it| {
            self.baseline.left_over(it, None)
        })
    }

    fn warm_up(&self, candidate: &Candidate, offer: Offer) -> u32 {
        let is_counted = self.problem.exits.is_empty()
            && self.situation.subject != Subject::Version { original_is_counted: false };
        candidate.needed_warm_up().max(if is_counted { 0 } else { self.baseline.patience(offer) })
    }
}
