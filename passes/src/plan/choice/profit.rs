//! Weighs a fast path's costs against the original's.
//!
//! The constants are in cycles. `cargo bench --bench kernels -- --model` compares the predictions
//! with measurements, and `--short` shows what short runs pay.

use super::situation::Processor;
use crate::plan::Machine;
use crate::plan::problem::Problem;
use crate::plan::strategies::estimate::Estimate;
use crate::plan::timing::Bounds;

/// The trip count that is expected of a loop with neither a profile nor a bound.
const PRIOR: u32 = 3000;
/// Runs of up to this many iterations are common, and their lengths are hard to predict.
pub const SHORT_RUN: u32 = 64;
/// How many times faster the expected run must get, since the model is not exact.
pub const LEAST_SPEEDUP: f64 = 1.3;
/// The share of its time that a run may lose to a fast path that declines.
pub const TOLERANCE: f64 = 0.08;
/// What each added operation counts for, in a run of the prior's length.
const PRICE_OF_SIZE: f64 = 0.5;
/// The call, with the registers that it saves.
pub const CALL: f64 = 8.0;
/// The test for the processor, and its code.
pub const DISPATCH: f64 = 3.0;
const DISPATCH_SIZE: usize = 30;
/// One more loop whose end the processor has to guess.
pub const MISPREDICTION: f64 = 15.0;
/// The loop control that unrolling takes off an iteration of the original.
pub const LOOP_CONTROL: f64 = 0.5;
/// LLVM can unroll a warm-up whose length is a multiple of this.
const UNROLLING: u32 = 4;

/// Whether a loop seldom runs. `frequencies` say how often, for each call of its function, its header
/// runs, and then each block that every path to it passes.
///
/// LLVM guesses that every test for an error fails about half the time, so a low frequency alone
/// shows nothing. One branch on the way must be known to be unlikely.
pub fn is_rare(frequencies: impl Iterator<Item = f64>) -> bool {
    const RARE: f64 = 0.05;
    const UNLIKELY: f64 = 0.01;

    let mut frequencies = frequencies.peekable();
    frequencies.peek().is_some_and(|&header| header < RARE)
        && Vec::from_iter(frequencies).windows(2).any(|pair| pair[0] < UNLIKELY * pair[1])
}

/// The loop as it is.
#[derive(Clone, Copy)]
pub struct Baseline {
    /// The cycles of an iteration.
    pub each: f64,
    /// How many iterations fill the instruction window.
    fill: f64,
    /// The expected trip count: from a profile, else from a bound, else the prior.
    pub trips: u32,
}

/// A way to run the loop, and what it costs.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub estimate: Estimate,
    pub processor: Processor,
}

impl Baseline {
    pub fn new(problem: &Problem, bounds: Bounds, machine: Machine) -> Self {
        let window = machine.hardware.map_or(1, |hardware| hardware.window);
        let work = problem.graph.order.iter().filter(|&&id| problem.graph[id].operator().is_some());
        Self {
            each: bounds.recurrence.max(bounds.throughput - LOOP_CONTROL),
            fill: f64::from(window) / work.count().max(1) as f64,
            trips: problem.usual_trips.unwrap_or(PRIOR).min(PRIOR),
        }
    }

    /// Whether long runs gain enough.
    pub fn is_beaten_by(self, offer: Offer) -> bool {
        offer.estimate.each * LEAST_SPEEDUP <= self.each
    }

    /// The offer that is fastest over `trips` iterations, if that gains enough. `serial` gives the
    /// cycles, beyond the offer's own pace, of the iterations that its blocks do not run.
    pub fn best(
        self,
        offers: impl Iterator<Item = Offer>,
        trips: u32,
        serial: impl Fn(Offer) -> f64,
    ) -> Option<Offer> {
        let score = |offer: Offer| {
            let size = offer.estimate.size
                + if offer.processor == Processor::Own { 0 } else { DISPATCH_SIZE };
            let price = PRICE_OF_SIZE * size as f64 * f64::from(trips) / f64::from(PRIOR);
            offer.cycles(trips) + serial(offer) + price
        };
        let (best, score) = offers.map(|it| (it, score(it))).min_by(|a, b| a.1.total_cmp(&b.1))?;
        (score * LEAST_SPEEDUP < self.each * f64::from(trips)).then_some(best)
    }

    /// The cycles that so many iterations lose by running as they are, and not at the offer's pace.
    pub fn loss(self, offer: Offer, iterations: u32) -> f64 {
        f64::from(iterations) * (self.each - offer.estimate.each)
    }

    /// The same for what the offer's blocks leave over, if a `tail` may run that.
    pub fn left_over(self, offer: Offer, tail: Option<Offer>) -> f64 {
        let left = offer.estimate.layout.iterations / 2;
        let in_tail =
            tail.map_or(f64::INFINITY, |tail| tail.cycles(left) + self.left_over(tail, None));
        self.loss(offer, left).min(in_tail)
    }

    /// The shortest run that is worth the call: it repays the overhead, and hardly notices a refusal.
    pub fn least_to_call(self, offer: Offer) -> u32 {
        let (overhead, after) = (offer.call() + offer.overhead(), offer.estimate.each);
        // The original may be faster than the model says, and here that would make a loss.
        let each = (self.each / LEAST_SPEEDUP).max(self.each.midpoint(after));
        // Runs that fit the window overlap with what follows, and so cost less than their latency.
        // This is the larger root of `n * each * n / fill = n * after + overhead`.
        let rate = each / self.fill;
        let overlapped = (after + (after * after + 4.0 * rate * overhead).sqrt()) / (2.0 * rate);
        let wasted = offer.estimate.wasted.map_or(0.0, |cycles| offer.call() + cycles);
        let least = (overhead / (each - after)).max(overlapped.min(self.fill));
        offer.whole_blocks(least.max(wasted / (TOLERANCE * each)))
    }

    /// The fewest iterations that repay a stage, once the fast path is under way.
    pub fn least_to_enter(self, offer: Offer) -> u32 {
        offer.whole_blocks(offer.overhead() / (self.each - offer.estimate.each))
    }

    /// How long the original runs if nothing tells the trip count: past the short runs, and then for
    /// as long as a call could waste.
    pub fn patience(self, offer: Offer) -> u32 {
        let waste = (offer.call() + offer.overhead()) / self.each;
        (SHORT_RUN + waste as u32 + offer.estimate.layout.iterations).next_multiple_of(UNROLLING)
    }
}

impl Offer {
    fn call(self) -> f64 {
        CALL + if self.processor == Processor::Own { 0.0 } else { DISPATCH }
    }

    fn overhead(self) -> f64 {
        MISPREDICTION + self.estimate.once
    }

    fn cycles(self, trips: u32) -> f64 {
        self.overhead() + f64::from(trips) * self.estimate.each
    }

    fn whole_blocks(self, iterations: f64) -> u32 {
        (iterations.ceil() as u32)
            .clamp(1, 1 << 20)
            .next_multiple_of(self.estimate.layout.iterations)
    }
}
