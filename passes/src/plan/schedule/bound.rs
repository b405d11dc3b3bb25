//! Lower bounds, on the whole schedule and on the cycles before and after each task.
//!
//! All come from one argument. If some tasks cannot start before cycle `a`, each leaves `b` cycles
//! to go, and their units need `w` cycles for them, then the whole takes `a + w + b`. Applied to a
//! task's ancestors, it bounds that task's start, which in turn sharpens the bounds of later ones.
//! A SAT solver is poor at such counting, so it starts from these windows.

use std::cmp::Reverse;

use enum_map::EnumMap;

use super::network::Network;
use super::{Budget, Kind, Moment, Resource};

/// How many values of `a` are tried when the budget does not allow them all.
const FEWEST_THRESHOLDS: usize = 16;

pub struct Windows {
    /// The earliest start of each task.
    pub heads: Vec<Moment>,
    /// The same in the reverse network: the least time from a task's end to the schedule's.
    pub tails: Vec<Moment>,
    pub lower_bound: u32,
}

/// A task's hold on a unit, and the least cycles before and after that.
#[derive(Clone, Copy)]
struct Demand {
    before: u32,
    hold: u32,
    after: u32,
}

impl Windows {
    pub fn new(forward: &Network, backward: &Network, budget: &mut Budget) -> Self {
        let heads = budget.share(3, |budget| earliest(forward, backward, budget));
        let tails = budget.share(2, |budget| earliest(backward, forward, budget));
        let mut windows = Self { heads, tails, lower_bound: 0 };
        let working = (0..forward.len()).filter(|&task| forward.kinds[task] != Kind::Free);
        let reach = |task: usize| (task, windows.heads[task].cycle, windows.tail(task));
        let paths = working.clone().map(reach);
        let path = paths.map(|(task, head, tail)| head + forward.profile(task).span + tail).max();
        windows.lower_bound =
            congestion(forward, working.map(reach), budget).max(path.unwrap_or(0));
        windows
    }

    /// The least number of cycles after the last one of `task`.
    pub fn tail(&self, task: usize) -> u32 {
        self.tails[self.tails.len() - 1 - task].cycle
    }
}

/// The earliest starts, counting the units that each task's ancestors need while `budget` lasts.
fn earliest(network: &Network, reverse: &Network, budget: &mut Budget) -> Vec<Moment> {
    let is_limited = network.limits.values().any(Option::is_some);
    network.earliest(|task, heads| {
        // A task with one link learns nothing that the task before it did not.
        if !is_limited || network.after[task].len() < 2 || !budget.afford(network.size) {
            return 0;
        }
        let distances = reverse.distances(network.mirror(task));
        let ancestors = (0..task).filter_map(|earlier| {
            Some((earlier, heads[earlier].cycle, distances[network.mirror(earlier)]?.cycle))
        });
        // The distances run to the last cycle of `task`.
        congestion(network, ancestors, budget).saturating_sub(network.profile(task).span)
    })
}

/// The cycles that the busiest resource needs for `tasks`, each of which comes with the least
/// cycles before and after it.
fn congestion(
    network: &Network,
    tasks: impl Iterator<Item = (usize, u32, u32)>,
    budget: &mut Budget,
) -> u32 {
    let mut demands: EnumMap<Resource, Vec<Demand>> = EnumMap::default();
    for (task, head, tail) in tasks {
        let Some((resource, _)) = network.limit(task) else { continue };
        let profile = network.profile(task);
        let (before, after) = (head + profile.lead, tail + profile.trail());
        demands[resource].push(Demand { before, hold: profile.hold, after });
    }
    let each = demands.into_iter().filter_map(|(resource, demands)| {
        Some(cycles_needed(demands, network.limits[resource]?, budget))
    });
    each.max().unwrap_or(0)
}

fn cycles_needed(mut demands: Vec<Demand>, units: u32, budget: &mut Budget) -> u32 {
    demands.sort_unstable_by_key(|demand| Reverse(demand.after));
    let shortest_hold = demands.iter().map(|demand| demand.hold).min().unwrap_or(0);
    let mut thresholds: Vec<_> = demands.iter().map(|demand| demand.before).collect();
    thresholds.sort_unstable();
    thresholds.dedup();
    if !budget.afford(thresholds.len() * demands.len()) {
        thresholds.truncate(FEWEST_THRESHOLDS);
    }
    let mut needed = 0;
    for before in thresholds {
        let (mut count, mut work) = (0u32, 0u32);
        for demand in demands.iter().filter(|demand| demand.before >= before) {
            count += 1;
            work += demand.hold;
            // Tasks are not split, so some unit runs a whole share of them.
            let busy = work.div_ceil(units).max(count.div_ceil(units) * shortest_hold);
            needed = needed.max(before + busy + demand.after);
        }
    }
    needed
}
