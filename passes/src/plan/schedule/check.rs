//! Judges a schedule by the rules alone. It works in plain ticks and uses none of the searches'
//! code, so that they cannot share a mistake.

use super::{Delay, Kind, Link, Problem, Schedule};

const CYCLE: u64 = Delay::CYCLE as u64;

/// A broken rule, and the task that breaks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It crosses a clock edge that it need not.
    Straddles(usize),
    StartsTooSoon(usize),
    HasNoUnit(usize),
    SharesUnit(usize),
    WrongLength,
}

pub fn check(problem: &Problem, schedule: &Schedule) -> Result<(), Fault> {
    let Problem { datapath, tasks } = problem;
    let delay = |task: usize| u64::from(datapath.delays[tasks[task].kind].0);
    let first_cycle = |task: usize| u64::from(schedule.starts[task].cycle);
    let last_cycle = |task: usize| first_cycle(task) + delay(task).saturating_sub(1) / CYCLE;
    let start = |task: usize| first_cycle(task) * CYCLE + u64::from(schedule.starts[task].offset);
    let end = |task: usize| start(task) + delay(task);

    let mut bookings = Vec::new();
    for (place, task) in tasks.iter().enumerate() {
        if end(place) > (last_cycle(place) + 1) * CYCLE {
            return Err(Fault::Straddles(place));
        }
        for &(earlier, link) in &task.after {
            let gap = u64::from(link == Link::Order);
            if start(place) < end(earlier) || first_cycle(place) < last_cycle(earlier) + gap {
                return Err(Fault::StartsTooSoon(place));
            }
        }
        let Some(resource) = task.kind.resource() else { continue };
        let exists = |&unit: &u32| datapath.units[resource].is_none_or(|units| unit < units);
        let unit = schedule.units[place].filter(exists).ok_or(Fault::HasNoUnit(place))?;
        let until =
            if datapath.pipelined[resource] { first_cycle(place) } else { last_cycle(place) };
        bookings.push(((resource as u8, unit), first_cycle(place), until, place));
    }

    bookings.sort_unstable();
    for (&(unit, _, until, _), &(next_unit, from, _, place)) in
        bookings.iter().zip(bookings.iter().skip(1))
    {
        if unit == next_unit && from <= until {
            return Err(Fault::SharesUnit(place));
        }
    }

    let working = (0..tasks.len()).filter(|&task| tasks[task].kind != Kind::Free);
    let cycles = working.map(|task| last_cycle(task) + 1).max().unwrap_or(0);
    let is_right = cycles == u64::from(schedule.cycles) && schedule.lower_bound <= schedule.cycles;
    is_right.then_some(()).ok_or(Fault::WrongLength)
}
