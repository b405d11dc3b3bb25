//! How likely each new branch is. With a profile, these keep the counts true, which decide what
//! is inlined, and what moves to a cold section.

use crate::ir::BasicBlock;

/// How much likelier a branch's usual side is taken to be.
pub const USUALLY: u32 = 64;
/// And one whose other side should never be taken.
const NEARLY_ALWAYS: u32 = 1 << 20;
/// The odds of a long and of a short run. Only the short one would notice a taken branch.
const SHORT_FIRST: [u32; 2] = [2, 3];

/// Each pair says how often a branch goes on as planned, and how often it does not.
#[derive(Clone, Copy)]
pub struct Odds {
    /// The iterations of a usual run, if a profile has measured them.
    trips: Option<u32>,
}

impl Odds {
    /// That a guard passes.
    pub const SAFE: [u32; 2] = [USUALLY, 1];
    /// That a block's floats are sound.
    pub const SOUND: [u32; 2] = [NEARLY_ALWAYS, 1];

    pub fn new(trips: Option<u32>) -> Self {
        Self { trips }
    }

    /// That a warm-up of so many iterations is over. Its call must seem rare, to be kept aside.
    pub fn warm(iterations: u32) -> [u32; 2] {
        [1, iterations.max(USUALLY)]
    }

    /// That a run has at least so many iterations.
    pub fn long(self, least: u32) -> [u32; 2] {
        if self.trips.is_some_and(|trips| trips >= least) { Self::SAFE } else { SHORT_FIRST }
    }

    /// The same for a gate that leads to a call, which has no loop to be laid out well.
    pub fn call(self, least: u32) -> [u32; 2] {
        self.measured(least).filter(|&it| it == Self::SAFE).unwrap_or([1, USUALLY])
    }

    /// The same, only if a profile can tell.
    pub fn measured(self, least: u32) -> Option<[u32; 2]> {
        self.trips.map(|_| self.long(least))
    }

    /// That one iteration does not take an early exit.
    pub fn no_exit(self) -> [u32; 2] {
        [self.trips.unwrap_or(0).max(USUALLY), 1]
    }

    /// That another block of so many iterations follows.
    pub fn another_block(self, iterations: u32) -> [u32; 2] {
        [self.trips.map_or(USUALLY, |trips| (trips / iterations).max(1)), 1]
    }

    /// The same loop, where at most so many of its iterations are left.
    pub fn at_most(self, most: u32) -> Self {
        Self { trips: self.trips.map(|trips| trips.clamp(1, most)) }
    }

    /// Has a loop go round as often as a usual run.
    pub fn set_trips(self, header: BasicBlock, latch: BasicBlock) {
        match (self.trips, &Vec::from_iter(latch.successors())[..]) {
            (Some(trips), &[first, _]) if first == header => latch.set_odds([trips, 1]),
            (Some(trips), [_, _]) => latch.set_odds([1, trips]),
            _ => {}
        }
    }
}
