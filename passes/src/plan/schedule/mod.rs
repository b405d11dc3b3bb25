//! Finds the shortest schedule of a basic block on a [`Datapath`].
//!
//! ```text
//!            a + b + c + d + e on two adders
//! cycle 1    ab = a + b        cd = c + d
//! cycle 2    abe = ab + e
//! cycle 3    sum = abe + cd
//! ```
//!
//! The problem is NP-hard, so the search closes in from both sides and stops where they meet:
//! `bound` counts the work that must fit, `list` makes good schedules quickly, and `exact` asks a
//! SAT solver for a shorter one. `check` judges the result and shares no code with them.

mod analysis;
mod bound;
mod check;
mod datapath;
mod exact;
mod list;
mod network;
mod problem;
#[cfg(test)]
mod tests;

pub use analysis::Analysis;
pub use datapath::{Datapath, Delay, Kind, Resource};
pub use list::Forecast;
pub use problem::{Link, Listing, Problem, Unserved};

use network::Network;

/// When each task of a [`Problem`] runs, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub starts: Vec<Moment>,
    /// For a task that needs a resource, which of its units, from 0.
    pub units: Vec<Option<u32>>,
    pub cycles: u32,
    /// No schedule takes fewer cycles than this.
    pub lower_bound: u32,
}

/// A point in time. The end of one cycle comes before the start of the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    /// From 0.
    pub cycle: u32,
    /// The ticks since the cycle began, up to [`Delay::CYCLE`].
    pub offset: u32,
}

/// The steps that a search may still take. Counting steps, not seconds, gives the same schedule
/// on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Budget(u64);

/// The shortest schedule that `budget` finds.
pub fn shortest(problem: &Problem, mut budget: Budget) -> Schedule {
    let forward = Network::new(problem);
    let backward = forward.reversed();
    let windows = budget.share(4, |budget| bound::Windows::new(&forward, &backward, budget));
    let mut lower_bound = windows.lower_bound;
    let mut starts = budget.share(3, |budget| list::search(&forward, &backward, &windows, budget));
    if forward.length(&starts) > lower_bound {
        lower_bound = exact::improve(&forward, &windows, &mut starts, &mut budget);
        starts = list::pack(&forward, &starts);
    }

    let cycles = forward.length(&starts);
    let schedule = Schedule { units: forward.bind(&starts), starts, cycles, lower_bound };
    if let Err(fault) = check::check(problem, &schedule) {
        panic!("the scheduler made an invalid schedule: {fault:?}");
    }
    schedule
}

impl Schedule {
    pub fn is_proved_shortest(&self) -> bool {
        self.cycles == self.lower_bound
    }
}

impl Budget {
    /// A step is about the work of following one dependence.
    pub const fn millions(steps: u32) -> Self {
        Self(steps as u64 * 1_000_000)
    }

    pub fn divided(self, parts: u64) -> Self {
        Self(self.0 / parts)
    }

    /// Takes `steps` if that many are left.
    fn afford(&mut self, steps: usize) -> bool {
        self.0.checked_sub(steps as u64).map(|left| self.0 = left).is_some()
    }

    /// Lends `work` one of `parts` equal parts, and takes back what it leaves.
    fn share<T>(&mut self, parts: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut part = self.divided(parts);
        self.0 -= part.0;
        let result = work(&mut part);
        self.0 += part.0;
        result
    }
}
