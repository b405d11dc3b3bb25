//! Runs a trace as the original does, one outer iteration after another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::world::{LONGEST, Stores, World};
use crate::plan::check::rules::require;
use crate::plan::operations::interpret::Words;
use crate::plan::problem::trace::{Ending, HeadStep, Item, Trace, Variation};
use crate::plan::{Fault, Id, Op};

/// What one outer iteration did.
#[derive(Default)]
pub struct Lane {
    /// The outputs after each iteration of an unfinished loop, as far as the routine may have run it.
    pub outputs: Vec<Vec<Words>>,
    pub reads: FxHashSet<(u128, i64)>,
    /// As far as the routine ran.
    pub stores: Stores,
    /// For each access that has a rival, every address that it may touch; none if that is unknown.
    pub touched: Vec<Option<Vec<u128>>>,
}

struct Run<'a> {
    world: &'a World<'a>,
    trace: &'a Trace,
    /// The iteration at which the serial copy is told to enter each loop.
    entries: &'a [Option<u128>],
    /// Counters, phis and what has been loaded, and then what was computed from them.
    bound: FxHashMap<Id, Words>,
    computed: FxHashMap<Id, Words>,
    given: FxHashMap<Id, Words>,
    lane: Lane,
}

pub fn run(world: &World, lanes: u128, entries: &[Option<u128>]) -> Result<Vec<Lane>, Fault> {
    let trace = &world.candidate.trace;
    let (bound, computed, given, lane) = Default::default();
    let mut run = Run { world, trace, entries, bound, computed, given, lane };
    let mut sources =
        Vec::from_iter(trace.carried.iter().map(|&phi| trace.graph()[phi].operands[0]));
    let iteration = |number| {
        run.assign(&trace.carried, &sources);
        run.bind(trace.iteration, [u128::from(world.done) + number].into());
        for step in &trace.head {
            if let HeadStep::Do(id) = *step {
                run.item(Item::Do(id))?;
            }
        }
        trace.items.iter().try_for_each(|&item| run.item(item))?;
        if trace.ending == Ending::Complete {
            run.note_outputs();
        }
        run.lane.touched = (0..trace.accesses.len()).map(|place| run.touched(place)).collect();
        sources = trace.carried.iter().map(|phi| trace.graph().feeds[phi].from).collect();
        Ok(std::mem::take(&mut run.lane))
    };
    (0..lanes).map(iteration).collect()
}

impl Run<'_> {
    fn bind(&mut self, id: Id, value: Words) {
        self.bound.insert(id, value);
        let changed = self.trace.variation(id);
        self.computed.retain(|&it, _| it < id || !self.trace.variation(it).contains(changed));
    }

    fn assign(&mut self, phis: &[Id], sources: &[Id]) {
        let values = Vec::from_iter(sources.iter().map(|&it| self.value(it)));
        phis.iter().zip(values).for_each(|(&phi, value)| self.bind(phi, value));
    }

    fn value(&mut self, id: Id) -> Words {
        if let Some(known) =
            [&self.bound, &self.computed, &self.given].into_iter().find_map(|it| it.get(&id))
        {
            return known.clone();
        }
        let value = self.evaluate(id);
        let is_given = self.trace.graph()[id].is_given();
        (if is_given { &mut self.given } else { &mut self.computed }).insert(id, value.clone());
        value
    }

    fn evaluate(&mut self, id: Id) -> Words {
        let node = &self.trace.graph()[id];
        if node.is_given() {
            return self.world.given(id, node);
        }
        let operands = Vec::from_iter(node.operands.iter().map(|&it| self.value(it)));
        self.world.apply(self.trace.graph(), node, &Vec::from_iter(&operands))
    }

    fn item(&mut self, item: Item) -> Result<(), Fault> {
        let id = match item {
            Item::Loop(place) => return self.repeat(place),
            Item::Do(id) => id,
        };
        let node = &self.trace.graph()[id];
        let value = match node.op {
            Op::Load => {
                let address = self.value(node.address())[0];
                let access = self.trace.accesses.iter().find(|it| it.id == Some(id));
                self.lane.reads.insert((address, access.ok_or(Fault::Reads)?.size));
                self.world.load(id, address, &self.lane.stores)
            }
            Op::Store => {
                let [value, address] = [0, 1].map(|it| self.value(node.operands[it]));
                self.lane.stores.insert((id, address[0]), value);
                return Ok(());
            }
            _ => self.evaluate(id),
        };
        self.bind(id, value);
        Ok(())
    }

    fn repeat(&mut self, place: usize) -> Result<(), Fault> {
        let (inner, graph) = (&self.trace.loops[place], self.trace.graph());
        let (count, entry) = (inner.count.map(|it| self.value(it)[0]), self.entries[place]);
        let is_unfinished = self.trace.unfinished() == Some(place);
        let is_entered_well = if is_unfinished {
            entry <= count && entry.is_some() == count.is_some()
        } else {
            entry == count
        };
        require(is_entered_well, Fault::Count)?;
        let mut sources = Vec::from_iter(inner.phis.iter().map(|&phi| graph[phi].operands[0]));
        let mut stores = None;
        for iteration in 0..=count.unwrap_or(LONGEST) {
            self.assign(&inner.phis, &sources);
            self.bind(inner.counter, [iteration].into());
            if is_unfinished && entry.is_none_or(|entry| iteration == entry) {
                self.note_outputs();
                stores = Some(self.lane.stores.clone());
            }
            // The last iteration of an unfinished loop may leave before it has read anything.
            if is_unfinished && count == Some(iteration) {
                break;
            }
            inner.body.iter().try_for_each(|&item| self.item(item))?;
            if let (true, Ending::Masked(stays)) = (is_unfinished, self.trace.ending)
                && self.value(stays)[0] != 1
            {
                break;
            }
            sources = inner.phis.iter().map(|phi| graph.feeds[phi].from).collect();
        }
        stores.into_iter().for_each(|it| self.lane.stores = it);
        Ok(())
    }

    fn note_outputs(&mut self) {
        let outputs = self.trace.outputs().into_iter().map(|id| self.value(id)).collect();
        self.lane.outputs.push(outputs);
    }

    /// The serial code's accesses too, in every iteration of the loops that move them.
    fn touched(&mut self, place: usize) -> Option<Vec<u128>> {
        let trace = self.trace;
        let address = trace.accesses[place]
            .address
            .filter(|_| self.world.candidate.facts.addresses.contains_key(&place))?;
        trace.rivals.iter().any(|it| it.places.contains(&place)).then_some(())?;
        let moves = |place: &usize| trace.variation(address).contains(Variation::of_loop(*place));
        let mut found = Vec::new();
        self.sweep(address, &Vec::from_iter((0..trace.loops.len()).filter(moves)), &mut found)?;
        Some(found)
    }

    fn sweep(&mut self, address: Id, places: &[usize], found: &mut Vec<u128>) -> Option<()> {
        let Some((&place, inner)) = places.split_first() else {
            found.push(self.value(address)[0]);
            return Some(());
        };
        for iteration in 0..=self.value(self.trace.loops[place].count?)[0] {
            self.bind(self.trace.loops[place].counter, [iteration].into());
            self.sweep(address, inner, found)?;
        }
        Some(())
    }
}
