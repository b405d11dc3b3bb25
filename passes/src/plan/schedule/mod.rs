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
mod budget;
mod check;
mod datapath;
mod exact;
mod list;
mod network;
mod problem;
mod solution;
#[cfg(test)]
mod tests;

pub use analysis::Analysis;
pub use budget::Budget;
pub use datapath::{Datapath, Delay, Kind, Resource};
pub use list::Forecast;
pub use problem::{Link, Listing, Problem, Unserved};
pub use solution::{Moment, Schedule};

use network::Network;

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
