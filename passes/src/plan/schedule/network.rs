//! A problem in the form that the searches read, forwards or backwards in time.
//!
//! One rule covers chaining and long operations alike: a task may start part of the way through
//! a cycle if it then reaches into no more cycles than it would from the clock edge. The rule is
//! the same with time reversed, so whatever finds earliest times also finds latest ones.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use enum_map::EnumMap;
use smallvec::SmallVec;

use super::{Datapath, Delay, Kind, Link, Moment, Problem, Resource};

/// Task `i` of a network is task `len - 1 - i` of its reverse.
pub struct Network {
    pub kinds: Vec<Kind>,
    pub after: Vec<SmallVec<[(usize, Link); 2]>>,
    pub profiles: EnumMap<Kind, Profile>,
    /// Only for the resources that have more tasks than units.
    pub limits: EnumMap<Resource, Option<u32>>,
    /// The steps of one pass over the tasks and their links.
    pub size: usize,
}

/// How a kind of task lies in time.
#[derive(Clone, Copy)]
pub struct Profile {
    /// The cycles that it reaches into.
    pub span: u32,
    /// The ticks of those cycles that it leaves unused.
    pub leeway: u32,
    /// It holds its unit for `hold` cycles, after the first `lead`.
    pub lead: u32,
    pub hold: u32,
}

impl Network {
    pub fn new(problem: &Problem) -> Self {
        let Problem { datapath, tasks } = problem;
        let profiles = EnumMap::from_fn(|kind| datapath.profile(kind));
        let limits = datapath.units.map(|resource, units| {
            let users = tasks.iter().filter(|task| task.kind.resource() == Some(resource)).count();
            units.filter(|&units| users > units as usize)
        });
        Self {
            kinds: tasks.iter().map(|task| task.kind).collect(),
            after: tasks.iter().map(|task| task.after.clone()).collect(),
            profiles,
            limits,
            size: tasks.iter().map(|task| 1 + task.after.len()).sum(),
        }
    }

    pub fn reversed(&self) -> Self {
        let mut after = vec![SmallVec::new(); self.len()];
        for (task, links) in self.after.iter().enumerate() {
            for &(earlier, link) in links {
                after[self.mirror(earlier)].push((self.mirror(task), link));
            }
        }
        let profiles = self.profiles.map(|_, it| Profile { lead: it.trail(), ..it });
        Self { kinds: self.kinds.iter().rev().copied().collect(), after, profiles, ..*self }
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    /// The place of `task` in the reverse network.
    pub fn mirror(&self, task: usize) -> usize {
        self.len() - 1 - task
    }

    pub fn profile(&self, task: usize) -> Profile {
        self.profiles[self.kinds[task]]
    }

    /// The resource that `task` competes for, and how many units it has.
    pub fn limit(&self, task: usize) -> Option<(Resource, u32)> {
        let resource = self.kinds[task].resource()?;
        Some((resource, self.limits[resource]?))
    }

    pub fn end(&self, task: usize, start: Moment) -> Moment {
        self.profile(task).end(start)
    }

    /// The soonest that `task` can start, as far as its link to `earlier` goes.
    pub fn follow(&self, task: usize, (earlier, link): (usize, Link), start: Moment) -> Moment {
        let end = self.end(earlier, start);
        match link {
            Link::Value => self.profile(task).fit(end),
            Link::Order => Moment::edge(end.cycle + 1),
        }
    }

    /// The soonest that `task` can start, given the starts of those that it waits for.
    pub fn ready(&self, task: usize, starts: &[Moment]) -> Moment {
        let links = self.after[task].iter();
        links.map(|&link| self.follow(task, link, starts[link.0])).max().unwrap_or_default()
    }

    /// Starts each task as soon as it can, but not before the cycle that `release` gives it.
    pub fn earliest(&self, mut release: impl FnMut(usize, &[Moment]) -> u32) -> Vec<Moment> {
        let mut starts = Vec::with_capacity(self.len());
        for task in 0..self.len() {
            starts.push(self.ready(task, &starts).max(Moment::edge(release(task, &starts))));
        }
        starts
    }

    /// The soonest starts of `first` and the tasks after it, if `first` starts at time zero; none
    /// for those that do not depend on it.
    pub fn distances(&self, first: usize) -> Vec<Option<Moment>> {
        let mut starts = vec![None; self.len()];
        starts[first] = Some(Moment::default());
        for task in first + 1..self.len() {
            let links = self.after[task].iter();
            starts[task] =
                links.filter_map(|&link| Some(self.follow(task, link, starts[link.0]?))).max();
        }
        starts
    }

    /// The cycles that a schedule takes.
    pub fn length(&self, starts: &[Moment]) -> u32 {
        let working = (0..self.len()).filter(|&task| self.kinds[task] != Kind::Free);
        working.map(|task| starts[task].cycle + self.profile(task).span).max().unwrap_or(0)
    }

    /// Gives each task the first unit that is idle. Taken in order of time, the tasks then need
    /// no more units than the busiest cycle does.
    pub fn bind(&self, starts: &[Moment]) -> Vec<Option<u32>> {
        let mut order: Vec<_> = (0..self.len()).collect();
        order.sort_by_key(|&task| starts[task].cycle);
        let mut idle: EnumMap<Resource, BinaryHeap<Reverse<u32>>> = EnumMap::default();
        let mut busy: EnumMap<Resource, BinaryHeap<Reverse<(u32, u32)>>> = EnumMap::default();
        let mut units = vec![None; self.len()];
        for task in order {
            let Some(resource) = self.kinds[task].resource() else { continue };
            let (idle, busy) = (&mut idle[resource], &mut busy[resource]);
            let held = self.profile(task).held(starts[task].cycle);
            while let Some(&Reverse((_, unit))) = busy.peek().filter(|it| it.0.0 <= held.start) {
                busy.pop();
                idle.push(Reverse(unit));
            }
            let unit = idle.pop().map_or(busy.len() as u32, |unit| unit.0);
            busy.push(Reverse((held.end, unit)));
            units[task] = Some(unit);
        }
        units
    }
}

impl Datapath {
    pub fn profile(&self, kind: Kind) -> Profile {
        let span = self.span(kind);
        let leeway = span * Delay::CYCLE - self.delays[kind].0;
        Profile { span, leeway, lead: 0, hold: self.hold(kind) }
    }
}

impl Problem<'_> {
    /// The starts if units never ran out.
    pub fn earliest_starts(&self) -> Vec<Moment> {
        Network::new(self).earliest(|_, _| 0)
    }
}

impl Profile {
    /// The first start that is not before `ready`.
    pub fn fit(self, ready: Moment) -> Moment {
        if ready.offset <= self.leeway { ready } else { Moment::edge(ready.cycle + 1) }
    }

    pub fn end(self, start: Moment) -> Moment {
        let offset = start.offset + Delay::CYCLE - self.leeway;
        Moment { cycle: start.cycle + self.span - 1, offset }
    }

    /// The cycles in which a task that starts in `cycle` holds its unit.
    pub fn held(self, cycle: u32) -> Range<u32> {
        cycle + self.lead..cycle + self.lead + self.hold
    }

    /// The cycles that it goes on for after it lets go of its unit.
    pub fn trail(self) -> u32 {
        self.span - self.lead - self.hold
    }
}

impl Moment {
    /// The start of `cycle`.
    pub(super) fn edge(cycle: u32) -> Self {
        Self { cycle, offset: 0 }
    }
}
