//! Good schedules, quickly: each task in turn takes the first cycle that has room for it.
//!
//! Some order of the tasks gives a shortest schedule. To look for it, a schedule is packed against
//! its end and then against its start, which closes its holes, and shaken a little between tries.

use enum_map::EnumMap;
use fastrand::Rng;

use super::bound::Windows;
use super::network::{Network, Profile};
use super::{Budget, Datapath, Delay, Kind, Moment, Resource};

/// What placing a task costs, in steps of the budget.
const STEPS_TO_PLACE: usize = 12;
/// After this many tries without a gain, the SAT solver has the better chance.
const PATIENCE: usize = 400;
/// The most cycles by which a shake moves a task in the order.
const HARDEST_SHAKE: i64 = 8;

/// The shortest schedule found before it reaches the lower bound or `budget` runs out.
pub fn search(
    forward: &Network,
    backward: &Network,
    windows: &Windows,
    budget: &mut Budget,
) -> Vec<Moment> {
    let mut best = place(forward, urgency(backward, &windows.tails));
    let mut random = Rng::with_seed(0);
    let mut fruitless = 0;
    while forward.length(&best) > windows.lower_bound
        && fruitless < PATIENCE
        && budget.afford(2 * STEPS_TO_PLACE * forward.size)
    {
        let shake = (fruitless as i64 % HARDEST_SHAKE) * i64::from(Delay::CYCLE);
        let shaken = urgency(forward, &best).map(|rank| rank + random.i64(0..=shake));
        let late = place(backward, shaken);
        let early = place(forward, urgency(backward, &late));
        let (old, new) = (forward.length(&best), forward.length(&early));
        fruitless = if new < old { 0 } else { fruitless + 1 };
        if new <= old {
            best = early;
        }
    }
    best
}

/// Moves each task of a schedule as early as it will go. None starts later than it did.
pub fn pack(network: &Network, starts: &[Moment]) -> Vec<Moment> {
    place(network, starts.iter().map(|&start| ticks(start)))
}

fn ticks(moment: Moment) -> i64 {
    i64::from(moment.cycle) * i64::from(Delay::CYCLE + 1) + i64::from(moment.offset)
}

/// Ranks the tasks of the reverse of `network`: the later one ends here, the sooner it goes there.
fn urgency(network: &Network, starts: &[Moment]) -> impl Iterator<Item = i64> {
    (0..network.len()).rev().map(|task| -ticks(network.end(task, starts[task])))
}

/// Places the tasks in order of rank, but none before those that it waits for.
fn place(network: &Network, ranks: impl Iterator<Item = i64>) -> Vec<Moment> {
    let mut order: Vec<(i64, usize)> = Vec::with_capacity(network.len());
    for (task, rank) in ranks.enumerate() {
        let earlier = network.after[task].iter().map(|&(earlier, _)| order[earlier].0);
        order.push((earlier.fold(rank, i64::max), task));
    }
    order.sort_unstable();

    let mut calendar = Calendar::default();
    let mut starts = vec![Moment::default(); network.len()];
    for (_, task) in order {
        let (kind, ready) = (network.kinds[task], network.ready(task, &starts));
        starts[task] = calendar.book(kind, network.profile(task), &network.limits, ready);
    }
    starts
}

/// Times operations one by one, for a planner that decides each as it goes.
pub struct Forecast<'a> {
    datapath: &'a Datapath,
    calendar: Calendar,
}

impl<'a> Forecast<'a> {
    pub fn new(datapath: &'a Datapath) -> Self {
        Self { datapath, calendar: Calendar::default() }
    }

    /// When an operation ends whose operands are there at `ready`. The datapath must have a unit
    /// for it.
    pub fn run(&mut self, kind: Kind, ready: Moment) -> Moment {
        let profile = self.datapath.profile(kind);
        profile.end(self.calendar.book(kind, profile, &self.datapath.units, profile.fit(ready)))
    }
}

#[derive(Default)]
struct Calendar {
    /// The units that are taken in each cycle.
    taken: EnumMap<Resource, Vec<u32>>,
    /// For each cycle, how many from there on are known to have no room for a start. Cycles only
    /// fill up, so none is tried in vain twice.
    skips: EnumMap<Kind, Vec<u32>>,
}

impl Calendar {
    /// Books a unit at the first time from `ready` on that has room, and returns that time.
    fn book(
        &mut self,
        kind: Kind,
        profile: Profile,
        limits: &EnumMap<Resource, Option<u32>>,
        ready: Moment,
    ) -> Moment {
        let limit = kind.resource().and_then(|resource| Some((resource, limits[resource]?)));
        let Some((resource, units)) = limit else { return ready };
        let (taken, skips) = (&mut self.taken[resource], &mut self.skips[kind]);
        let mut cycle = ready.cycle as usize;
        loop {
            let held = profile.held(cycle as u32);
            let held = held.start as usize..held.end as usize;
            taken.resize(taken.len().max(held.end), 0);
            skips.resize(skips.len().max(held.end + 1), 0);
            let skip = skips[cycle] as usize;
            if skip > 0 {
                // Halving the path keeps later walks short.
                skips[cycle] += skips[cycle + skip];
                cycle += skips[cycle] as usize;
            } else if taken[held.clone()].contains(&units) {
                skips[cycle] = 1;
            } else {
                taken[held].iter_mut().for_each(|count| *count += 1);
                return ready.max(Moment::edge(cycle as u32));
            }
        }
    }
}
