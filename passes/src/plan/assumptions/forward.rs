//! Keeps in registers the values that a loop stores and soon loads back.
//!
//! ```llvm
//! %last = load i32, ptr %previous     =>    %last = phi i32 [ %first, %entry ], [ %y, %loop ]
//! store i32 %y, ptr %current                store i32 %y, ptr %current
//! ```

use super::overlap::{self, Separation};
use super::template::Template;
use crate::plan::Id;
use crate::plan::problem::Problem;
use crate::plan::problem::memory::Access;

/// A store that moves through an array, and the loads that get its value in later iterations.
pub struct Relay {
    store: Id,
    /// Each load with how many iterations back it reads, ascending.
    loads: Vec<(u32, Id)>,
    /// What keeps other stores from coming between.
    pub separations: Vec<Separation>,
}

/// The relays whose loads read at most `reach` iterations back.
pub fn relays(problem: &Problem, reach: u32) -> Vec<Relay> {
    let graph = &problem.graph;
    let relay = |store: &Access| {
        let ty = graph[store.value(graph)].ty;
        // A description tells apart only the types of numbers.
        (store.is_store && ty.is_number() && store.step?.abs() >= store.size).then_some(())?;
        let reads = |load: &Access| {
            let feed = graph.feeds.get(&load.id).filter(|feed| feed.from == store.id)?;
            let is_whole = graph[load.id].ty == ty && load.step == store.step;
            // The first values are loaded ahead of the loop, where no exit may have spared them.
            let is_sure = problem.exits.iter().all(|exit| load.id < exit.branch);
            let is_near = (1..=reach).contains(&feed.distance);
            (is_whole && is_sure && is_near).then_some((feed.distance, load.id))
        };
        let mut loads: Vec<_> = problem.accesses.iter().filter_map(reads).collect();
        loads.sort_unstable();
        let mut separations = Vec::new();
        // By their types, another store may miss this one and still reach its load.
        for access in loads.iter().map(|it| problem.access(it.1)).chain([store]) {
            let writers = problem.rivals(access).filter(|it| it.is_store && it.id != store.id);
            separations.extend(overlap::never_meet(problem, access, writers).ok()?);
        }
        let relay = Relay { store: store.id, loads, separations };
        if problem.exits.is_empty() { Some(relay) } else { Some(relay.without_gaps()) }
    };
    let relays = problem.accesses.iter().filter_map(relay).filter(|it| !it.loads.is_empty());
    if graph.has_effects() { Vec::new() } else { relays.collect() }
}

impl Relay {
    /// Keeps the loads up to the first distance that has none. The loop's first iteration then
    /// reads all the first values itself, however short the run.
    pub fn without_gaps(mut self) -> Self {
        let mut reached = 0;
        self.loads.retain(|&(distance, _)| {
            reached += u32::from(distance == reached + 1);
            distance <= reached
        });
        self
    }

    /// Replaces the loads with a line of phis.
    pub fn apply(self, template: &mut Template) {
        let mut from = template.problem.graph[self.store].operands[0];
        for distance in 1..=self.loads.last().map_or(0, |it| it.0) {
            // If no load has this distance, an older one reads the value a few iterations on.
            let (older, load) = self.loads[self.loads.partition_point(|it| it.0 < distance)];
            let initial = template.load_ahead(load, older - distance);
            template.least_trips = template.least_trips.max(older - distance + 1);
            from = template.add_phi(initial, from);
            let loads = self.loads.iter().filter(|it| it.0 == distance);
            template.replaced.extend(loads.map(|it| (it.1, from)));
        }
        template.promoted.extend(self.loads.iter().map(|it| it.1));
        template.separations.extend(self.separations);
    }
}
