//! Weighs the costs of a nest's groups against the original's.
//!
//! The constants are in cycles, unless they say otherwise.

use std::iter::successors;

use crate::plan::choice::profit::{
    CALL, DISPATCH, LEAST_SPEEDUP, LOOP_CONTROL, MISPREDICTION, TOLERANCE,
};
use crate::plan::choice::situation::Processor;
use crate::plan::operations::routine::Routine;
use crate::plan::problem::trace::{Ending, Trace};
use crate::plan::strategies::joint::assemble::Candidate;
use crate::plan::strategies::joint::estimate::{self, Estimate, Serial};
use crate::plan::strategies::joint::request::{Request, Size, Sizes};
use crate::plan::strategies::joint::rows::Rows;
use crate::plan::strategies::layout::Layout;
use crate::plan::{Machine, Refusal};

/// The size that is expected of a nest with neither a profile nor a bound.
const PRIOR: Size = Size { lanes: 128, trips: 128 };
/// The inner trip count that is expected where lanes finish on their own, which only long loops repay.
const PRIOR_IF_RESUMED: u32 = 512;
/// The lane counts for which a second layout is meant, such as the channels of audio.
const FEW_LANES: [u32; 2] = [2, 6];
/// What each added operation counts for. A small nest must save as much as a large one.
const PRICE_OF_SIZE: f64 = 1.0;
/// An iteration of the serial copy, beyond the original's own work.
const SERIAL_LANE: f64 = 1.0;
/// A chain shorter than this leaves nothing to fill.
const SHORTEST_CHAIN: f64 = 1.5;
/// How many times slower than one lane a group may be, if an exit may waste its other lanes.
const DEAREST_SPECULATIVE: f64 = 1.6;
/// The fewest groups that hide a first masked one that does not pay.
const FEWEST_MASKED_GROUPS: u32 = 4;
/// A layout that needs more inner iterations than this is of no use.
const LONGEST_WAIT: u32 = 1 << 12;

/// What a store to one of several rows costs beyond its slot, as rows contend for a cache's sets.
const ROW_STORE: f64 = 2.0;
/// What each byte costs that a group loads from rows in main memory, and each that it stores there.
/// They were measured on a Zen 5.
const FAR_LOAD: f64 = 0.33;
const FAR_STORE: f64 = 0.7;
/// A chain that takes this many times as long as those bytes gains however short its rows are.
const SLOW_CHAIN: f64 = 3.0;
/// Otherwise the processor overlaps rows of fewer bytes than this better by itself.
const LONG_ROW: i64 = 1024;

/// A way to run the nest, and what it costs.
pub struct Offer {
    pub request: Request,
    pub estimate: Estimate,
    pub processor: Processor,
}

/// The nest as it is.
pub struct Baseline<'a> {
    trace: &'a Trace,
    rows: Rows,
    /// Whether the lanes are windows on one array, of which there are seldom few.
    slides: bool,
    /// The cycles of an inner iteration: in a long run, and at best.
    pub each: f64,
    throughput: f64,
    /// The cycles of an outer iteration that the lanes take over besides.
    rest: f64,
    /// How many inner iterations fill the instruction window.
    fill: f64,
    /// The inner iterations that a lane is left with, for each other lane of its group.
    lag: f64,
    expected: Size,
}

impl<'a> Baseline<'a> {
    /// `alone` is the routine for a single lane.
    pub fn new(
        candidate: &'a Candidate,
        alone: &Routine,
        machine: Machine,
    ) -> Result<Self, Refusal> {
        let (trace, loops) = (&candidate.trace, estimate::serial(alone, machine));
        if loops.iter().all(|it| it.chain < SHORTEST_CHAIN) {
            return Err(Refusal::NothingToSay);
        }
        let mean = |of: fn(&Serial) -> f64| loops.iter().map(of).sum::<f64>() / loops.len() as f64;
        let throughput = mean(|it| (it.throughput - LOOP_CONTROL).max(LOOP_CONTROL));
        let prior = if trace.ending == Ending::Resumed { PRIOR_IF_RESUMED } else { PRIOR.trips };
        let trips =
            trace.joint_loops().into_iter().map(|it| trace.loops[it].usual_trips.unwrap_or(prior));
        let count = trace.unfinished().and_then(|it| trace.loops[it].count);
        Ok(Self {
            trace,
            rows: candidate.rows,
            slides: candidate.slides(),
            each: mean(|it| it.recurrence).max(throughput),
            throughput,
            rest: estimate::serial_rest(alone, machine),
            fill: f64::from(machine.hardware.map_or(1, |it| it.window)) / mean(|it| it.operations),
            // Counts that differ are taken to step by one, as a triangle's do.
            lag: candidate.facts.lag as f64
                + if count.is_some_and(|it| trace.differs_by_lane(it)) { 0.5 } else { 0.0 },
            expected: Size {
                lanes: trace.usual_trips.unwrap_or(PRIOR.lanes).min(PRIOR.lanes),
                trips: trips.fold(1, u32::max).min(prior),
            },
        })
    }

    /// Whether the expected nest would reach each of the layout's parts.
    pub fn can_use(&self, layout: Layout) -> bool {
        layout.width <= self.expected.lanes
            && layout.iterations - layout.width < self.expected.lanes
    }

    /// Finds which groups are worth giving to a layout.
    pub fn offer(
        &self,
        layout: Layout,
        mut estimate: Estimate,
        processor: Processor,
    ) -> Result<Offer, Refusal> {
        estimate.each = estimate
            .each
            .max(ROW_STORE * f64::from(self.rows.stores * layout.iterations) + self.throughput);
        let slowdown = estimate.each / self.each;
        let least = ((slowdown * LEAST_SPEEDUP).ceil() as u32).max(layout.width).max(2);
        let quorum = (slowdown.round() as u32).max(1);
        if least > layout.iterations || self.trace.is_speculative && slowdown > DEAREST_SPECULATIVE
        {
            return Err(Refusal::ThroughputBound);
        }
        let smallest = |lanes| {
            let lengths = successors(Some(2), |it| Some(it + (it / 8).max(1)));
            let mut sizes =
                lengths.take_while(|&it| it <= LONGEST_WAIT).map(|trips| Size { lanes, trips });
            sizes.find(|&it| {
                self.group_cycles(estimate, it) * LEAST_SPEEDUP <= self.serial_cycles(it)
            })
        };
        let counts = [least, least.midpoint(layout.iterations), layout.iterations];
        let sizes = Sizes::new(counts.into_iter().filter_map(smallest).collect())
            .ok_or(Refusal::TooShort)?;
        Ok(Offer { request: Request { layout, sizes, quorum }, estimate, processor })
    }

    /// The offer that is fastest for the expected nest, if that gains enough.
    pub fn best<'o>(&self, offers: &'o [Offer]) -> Option<&'o Offer> {
        let scored = offers.iter().map(|it| (it, self.score(it, self.expected)));
        let (best, score) = scored.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (score * LEAST_SPEEDUP <= self.serial_cycles(self.expected)).then_some(best)
    }

    /// The best offer for fewer lanes than `main` takes, if the nest may have so few.
    pub fn best_for_few<'o>(
        &self,
        main: &Offer,
        offers: impl Iterator<Item = &'o Offer>,
    ) -> Option<&'o Offer> {
        let is_open = self.trace.limits.iter().any(|&it| self.trace.constant(it).is_none());
        (is_open && !self.slides && !self.trace.is_speculative && !self.is_masked())
            .then_some(())?;
        let least = main.request.sizes.least_lanes();
        let is_small = |it: &&Offer| {
            2 * it.request.sizes.least_lanes() <= least && it.request.layout.iterations <= 2 * least
        };
        // A nest with few lanes matters only if they are long.
        let sizes = FEW_LANES.map(|lanes| Size { lanes, trips: PRIOR.lanes * PRIOR.trips / lanes });
        let scored = offers
            .filter(is_small)
            .map(|it| (it, sizes.iter().map(|&size| self.score(it, size)).sum::<f64>()));
        scored.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// The nests that gain from one of the layouts, and that hardly notice a refusal.
    pub fn worth_a_call(&self, chosen: &[&Offer]) -> Sizes {
        let Offer { request, estimate, .. } = chosen[0];
        // About half of what a group does once is for its guards.
        let wasted = CALL + DISPATCH + estimate.once[0] / 2.0;
        let work = (wasted / TOLERANCE / self.each) as u32;
        let trips = request.sizes.least_trips();
        let fewest =
            if self.is_masked() { FEWEST_MASKED_GROUPS * request.layout.iterations } else { 0 };
        let long = Size { lanes: request.layout.iterations.max(work / trips), trips };
        let sizes = chosen.iter().flat_map(|it| it.request.sizes.all()).chain([&long]);
        let raised = sizes
            .map(|it| Size { lanes: it.lanes.max(fewest), trips: it.trips.max(work / it.lanes) });
        Sizes::new(raised.collect()).expect("there is a size")
    }

    /// How long rows from main memory must be to gain, if that matters.
    pub fn far_trips(&self) -> Option<u32> {
        let Rows { loaded, stored, .. } = self.rows;
        match self.each / (FAR_LOAD * loaded as f64 + FAR_STORE * stored as f64) {
            SLOW_CHAIN.. => None,
            LEAST_SPEEDUP.. => Some((LONG_ROW / loaded.max(stored)) as u32),
            _ => Some(u32::MAX),
        }
    }

    fn is_masked(&self) -> bool {
        matches!(self.trace.ending, Ending::Masked(_))
    }

    /// Short inner loops overlap in the processor already, unless it must guess where they end.
    fn serial_cycles(&self, size: Size) -> f64 {
        let (lanes, trips) = (f64::from(size.lanes), f64::from(size.trips));
        let waiting =
            if self.is_masked() { 1.0 } else { (trips / self.fill).clamp(1.0 / lanes, 1.0) };
        lanes * (self.rest + trips * self.throughput.max(self.each * waiting))
    }

    fn group_cycles(&self, estimate: Estimate, size: Size) -> f64 {
        let (lanes, trips) = (f64::from(size.lanes), f64::from(size.trips));
        let left = match self.trace.ending {
            Ending::Complete => 0.0,
            _ => (1.0 + self.lag * (lanes - 1.0)).min(trips),
        };
        let [group, lane, pair] = estimate.once;
        let per_lane = SERIAL_LANE + lane + pair * lanes + left * self.each;
        CALL + MISPREDICTION + group + lanes * per_lane + (trips - left) * estimate.each
    }

    /// The cycles of a whole nest, with the price of the offer's code.
    fn score(&self, offer: &Offer, size @ Size { lanes, trips }: Size) -> f64 {
        let price = PRICE_OF_SIZE * offer.estimate.size as f64;
        let most = offer.request.layout.iterations;
        let groups = match lanes {
            _ if lanes < offer.request.sizes.least_lanes() => {
                return self.serial_cycles(size) + price;
            }
            // Where the count is only a guess, the last group is half empty.
            _ if lanes == PRIOR.lanes => f64::from(lanes) / f64::from(most) + 0.5,
            _ => lanes.div_ceil(most).into(),
        };
        groups * self.group_cycles(offer.estimate, Size { lanes: most.min(lanes), trips }) + price
    }
}
