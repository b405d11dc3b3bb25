//! What a designer reads off a schedule: freedom, the critical path, use of units, and registers.

use enum_map::EnumMap;

use super::network::Network;
use super::{Kind, Link, Problem, Resource, Schedule};

/// Cycles count from 0, and there is an entry for each task unless a field says otherwise.
pub struct Analysis {
    /// The first cycle that a task could start in, if units never ran out.
    pub asap: Vec<u32>,
    /// The last that it could, likewise, without making the schedule longer.
    pub alap: Vec<u32>,
    /// The cycle that it ends in.
    pub ends: Vec<u32>,
    /// The last cycle that reads its result from a register, if one does.
    pub held_until: Vec<Option<u32>>,
    /// The tasks of a longest chain of dependences, first to last, with the free ones between.
    pub critical_path: Vec<usize>,
    pub critical_cycles: u32,
    /// For each unit that is used, the cycles in which it is busy.
    pub busy: EnumMap<Resource, Vec<u32>>,
}

impl Analysis {
    /// `is_live_out` says whether a task's result is wanted after the block.
    pub fn new(
        problem: &Problem,
        schedule: &Schedule,
        is_live_out: impl Fn(usize) -> bool,
    ) -> Self {
        let network = Network::new(problem);
        let tasks = 0..network.len();
        let (heads, tails) = (network.earliest(|_, _| 0), network.reversed().earliest(|_, _| 0));
        let alap = |task| {
            let to_go = tails[network.mirror(task)].cycle + network.profile(task).span;
            schedule.cycles.saturating_sub(to_go)
        };
        let end = |task| network.end(task, schedule.starts[task]).cycle;

        let working = tasks.clone().filter(|&task| network.kinds[task] != Kind::Free);
        let last = working.max_by_key(|&task| network.end(task, heads[task]));
        let latest_link = |&task: &usize| {
            let links = network.after[task].iter().rev();
            let delay = |&&link: &&(usize, Link)| {
                (network.follow(task, link, heads[link.0]), network.end(link.0, heads[link.0]))
            };
            links.max_by_key(delay).map(|link| link.0)
        };
        let mut critical_path: Vec<_> = std::iter::successors(last, latest_link).collect();
        while critical_path.pop_if(|task| network.kinds[*task] == Kind::Free).is_some() {}
        critical_path.reverse();

        let mut busy: EnumMap<Resource, Vec<u32>> = EnumMap::default();
        for (task, unit) in schedule.units.iter().enumerate() {
            let Some((resource, unit)) = network.kinds[task].resource().zip(*unit) else {
                continue;
            };
            let busy = &mut busy[resource];
            busy.resize(busy.len().max(unit as usize + 1), 0);
            busy[unit as usize] += network.profile(task).hold;
        }

        let reads = last_reads(problem, schedule, is_live_out);
        let held = |task: usize| {
            (network.kinds[task] != Kind::Free && reads[task] > end(task)).then_some(reads[task])
        };
        Self {
            asap: heads.iter().map(|head| head.cycle).collect(),
            alap: tasks.clone().map(alap).collect(),
            ends: tasks.clone().map(end).collect(),
            held_until: tasks.map(held).collect(),
            critical_path,
            critical_cycles: network.length(&heads),
            busy,
        }
    }

    /// For each clock edge inside the schedule, the sum of `weight` over the results held across.
    pub fn held_across(&self, cycles: u32, weight: impl Fn(usize) -> u64) -> Vec<u64> {
        let mut changes = vec![0i64; cycles as usize];
        for (task, until) in self.held_until.iter().enumerate() {
            let Some(until) = *until else { continue };
            changes[self.ends[task] as usize] += weight(task) as i64;
            changes[until as usize] -= weight(task) as i64;
        }
        changes.pop();
        let running = changes.iter().scan(0, |sum, change| {
            *sum += change;
            Some(*sum as u64)
        });
        running.collect()
    }
}

/// The last cycle in which each result is read. Free tasks are only wires, so reading one reads
/// its operands.
fn last_reads(
    problem: &Problem,
    schedule: &Schedule,
    is_live_out: impl Fn(usize) -> bool,
) -> Vec<u32> {
    let mut reads = vec![0; problem.tasks.len()];
    for (place, task) in problem.tasks.iter().enumerate().rev() {
        if is_live_out(place) {
            reads[place] = schedule.cycles.saturating_sub(1);
        }
        let read =
            if task.kind == Kind::Free { reads[place] } else { schedule.starts[place].cycle };
        for &(operand, _) in task.after.iter().filter(|(_, link)| *link == Link::Value) {
            reads[operand] = reads[operand].max(read);
        }
    }
    reads
}
