//! How likely each new branch is. With a profile, these keep the counts true, which decide what
//! is inlined, and what moves to a cold section.

use crate::ir::Block;
use crate::plan::blocking::Blocked;

/// How much likelier a branch's usual side is taken to be.
const USUALLY: u32 = 64;
/// And one whose other side should never be taken.
const NEARLY_ALWAYS: u32 = 1 << 20;
/// The odds of a long and of a short run. Only the short one would notice a taken branch.
const SHORT_FIRST: [u32; 2] = [2, 3];

/// Each pair says how often a branch goes on as planned, and how often it does not.
#[derive(Clone, Copy)]
pub struct Odds {
    /// The iterations of a usual run, if a profile has measured them.
    trips: Option<u32>,
    block: u32,
    least_trips: u32,
}

impl Odds {
    pub fn new(blocked: &Blocked, trips: Option<u32>) -> Self {
        Self { trips, block: blocked.shape.iterations, least_trips: blocked.least_trips }
    }

    /// That a run is long enough to be blocked.
    pub fn long(self) -> [u32; 2] {
        let is_long = self.trips.is_some_and(|trips| trips >= self.least_trips);
        if is_long { [USUALLY, 1] } else { SHORT_FIRST }
    }

    /// That a long run passes a further test.
    pub fn safe(self) -> Option<[u32; 2]> {
        self.trips.map(|_| [USUALLY, 1])
    }

    /// That one iteration does not take an early exit.
    pub fn no_exit(self) -> [u32; 2] {
        [self.trips.unwrap_or(0).max(USUALLY), 1]
    }

    /// That a block's floats are finite.
    pub fn no_overflow(self) -> [u32; 2] {
        [NEARLY_ALWAYS, 1]
    }

    /// That another block follows.
    pub fn another_block(self) -> [u32; 2] {
        [self.trips.map_or(USUALLY, |trips| (trips / self.block).max(1)), 1]
    }

    /// That a warm-up of so many iterations goes on.
    pub fn still_warming(self, iterations: u32) -> Option<[u32; 2]> {
        self.trips.map(|_| [iterations, 1])
    }

    /// Has the copy go round about as often as blocks leave iterations over.
    pub fn set_left_over(self, header: Block, latch: Block) {
        self.set_trips(header, latch, self.block.div_ceil(2));
    }

    /// Has the original go round about as often as a run that is too short for blocks.
    pub fn set_short(self, header: Block, latch: Block) {
        self.set_trips(header, latch, self.least_trips.div_ceil(2));
    }

    fn set_trips(self, header: Block, latch: Block, most: u32) {
        let Some(trips) = self.trips.map(|trips| trips.clamp(1, most)) else { return };
        match Vec::from_iter(latch.successors())[..] {
            [first, _] if first == header => latch.set_odds([trips, 1]),
            [_, _] => latch.set_odds([1, trips]),
            _ => {}
        }
    }
}
