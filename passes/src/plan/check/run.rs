//! Runs the original loop, or the code that is planned ahead of it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::field::hash;
use super::memory::Memory;
use super::values::{Dice, Lanes, signed, wrap};
use super::{Fault, require};
use crate::plan::blocking::{Blocked, Problem};
use crate::plan::memory::Access;
use crate::plan::{Graph, Id, Op};

/// What the two runs of a trial have in common.
#[derive(Clone)]
pub struct World<'a> {
    pub problem: &'a Problem,
    pub dice: Dice,
    /// The inputs that decide how long the loop is.
    pub chosen: FxHashMap<Id, u128>,
    /// Where each family of accesses starts in memory.
    pub bases: Vec<i64>,
    /// The pointer that each access has in the first iteration after any warm-up. How a pointer is
    /// computed is unknown, so only its distance from this one says where it points.
    pub pointers: FxHashMap<Id, u128>,
}

#[derive(Clone)]
pub struct Run<'a> {
    graph: &'a Graph,
    /// Empty for a value that is not available.
    values: Vec<Lanes>,
    pub memory: Memory,
}

/// The original loop, between two iterations.
#[derive(Clone)]
pub struct Original<'a> {
    pub run: Run<'a>,
    pub iterations: u64,
    /// How many of those stayed within every limit.
    pub within_limits: u64,
    /// The iteration that settles where the accesses start.
    first: u64,
}

/// How the blocks ended.
pub struct Ending {
    pub blocks: u64,
    /// Whether their own count ended them, rather than the trial.
    pub is_counted: bool,
}

impl<'a> Run<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, values: vec![Lanes::new(); graph.len()], memory: Memory::default() }
    }

    /// A run of the planned `graph` that takes over from the original after its warm-up.
    pub fn after(graph: &'a Graph, world: &World, old: &mut Run) -> Result<Self, Fault> {
        let mut run = Self { memory: old.memory.clone(), ..Self::new(graph) };
        for &phi in world.problem.graph.phis() {
            run.values[graph[phi].operands[0].index()] = old.value(world, phi)?.clone();
        }
        Ok(run)
    }

    pub fn value(&mut self, world: &World, id: Id) -> Result<&Lanes, Fault> {
        let value = &mut self.values[id.index()];
        if value.is_empty() {
            let node = &self.graph[id];
            require(node.is_given(), Fault::Order)?;
            let chosen = world.chosen.get(&id).map(|&it| [wrap(node.ty, it)].into());
            *value = chosen.unwrap_or_else(|| world.dice.given(id, node));
        }
        Ok(value)
    }

    /// Whether `condition` is true, or absent.
    pub fn holds(&mut self, world: &World, condition: Option<Id>) -> Result<bool, Fault> {
        condition.map_or(Ok(true), |id| Ok(self.value(world, id)?[0] == 1))
    }

    /// Runs planned operations that are neither phis nor exits.
    pub fn section(&mut self, world: &World, operations: &[Id]) -> Result<(), Fault> {
        operations.iter().try_for_each(|&id| self.execute(world, id, self.graph[id].origin))
    }

    /// Runs at most `most` blocks. Early exits are recorded, and no block is left or given up.
    pub fn blocks(&mut self, world: &World, blocked: &Blocked, most: u64) -> Result<Ending, Fault> {
        let graph = self.graph;
        let phis = blocked.body.iter().take_while(|&&id| graph[id].op == Op::Phi).count();
        let (phis, operations) = blocked.body.split_at(phis);
        let count_exit = operations.last().filter(|_| blocked.is_long.is_some());
        self.assign(world, phis, |phi| graph[phi].operands[0])?;
        let mut ending = Ending { blocks: 0, is_counted: false };
        while ending.blocks < most && !ending.is_counted {
            let mut has_acted = false;
            for id in operations {
                let node = &graph[*id];
                if node.op == Op::GiveUpUnless {
                    require(!has_acted, Fault::Exits)?;
                    continue;
                }
                let Op::LeaveIf(leaves_if) = node.op else {
                    has_acted |= node.op == Op::Store || node.has_effects();
                    self.execute(world, *id, node.origin)?;
                    continue;
                };
                let leaves = self.holds(world, Some(node.operands[0]))? == leaves_if;
                if Some(id) == count_exit {
                    ending.is_counted = leaves;
                } else {
                    // After an early exit the whole block is run again.
                    require(!has_acted, Fault::Exits)?;
                    self.memory.exits.push(leaves);
                }
            }
            self.assign(world, phis, |phi| graph.feeds[&phi].from)?;
            operations.iter().for_each(|id| self.values[id.index()].clear());
            ending.blocks += 1;
        }
        Ok(ending)
    }

    /// Gives the phis new values, all at once.
    fn assign(
        &mut self,
        world: &World,
        phis: &[Id],
        source: impl Fn(Id) -> Id,
    ) -> Result<(), Fault> {
        let values = phis.iter().map(|&phi| self.value(world, source(phi)).cloned());
        let values: SmallVec<[_; 8]> = values.collect::<Result<_, _>>()?;
        phis.iter().zip(values).for_each(|(phi, value)| self.values[phi.index()] = value);
        Ok(())
    }

    fn execute(&mut self, world: &World, id: Id, origin: Option<Id>) -> Result<(), Fault> {
        let (node, dice) = (&self.graph[id], world.dice);
        node.operands.iter().try_for_each(|&id| self.value(world, id).map(drop))?;
        let operands: SmallVec<[&Lanes; 4]> =
            node.operands.iter().map(|id| &self.values[id.index()]).collect();
        let value = match (node.op, &operands[..]) {
            (Op::Load, [pointer]) => {
                let (start, size) = world.locate(origin, pointer[0])?;
                let lanes = 0..i64::from(node.ty.lane_count());
                let load =
                    |lane| self.memory.load(dice, node.ty.scalar(), start + lane * size, size);
                lanes.map(load).collect()
            }
            (Op::Store, [value, pointer]) => {
                let (start, size) = world.locate(origin, pointer[0])?;
                let ty = self.graph[node.operands[0]].ty.scalar();
                for (lane, &value) in (0..).zip(*value) {
                    self.memory.store(ty, value, start + lane * size, size);
                }
                [0].into()
            }
            (Op::AddressOf(place), [pointer]) => {
                let (start, _) =
                    world.locate(Some(world.problem.accesses[place].id), pointer[0])?;
                [wrap(node.ty, start as u128)].into()
            }
            _ if node.has_effects() => {
                let seen = self.memory.effect(hash((origin, &operands)));
                (0..node.ty.lane_count())
                    .map(|lane| dice.draw(node.ty, hash((seen, lane))))
                    .collect()
            }
            _ => dice.apply(self.graph, node, origin, &operands),
        };
        drop(operands);
        self.values[id.index()] = value;
        Ok(())
    }
}

impl<'a> Original<'a> {
    /// Runs `warm_up` iterations, which end where the world has the accesses start.
    pub fn new(world: &mut World<'a>, warm_up: u64) -> Result<Self, Fault> {
        let (problem, bases) = (world.problem, world.bases.clone());
        let graph = &problem.graph;
        let mut original = Self { run: Run::new(graph), iterations: 0, within_limits: 0, first: 0 };
        original.run.assign(world, graph.phis(), |phi| graph[phi].operands[0])?;
        for (base, access) in world.bases.iter_mut().zip(&problem.accesses) {
            *base -= warm_up as i64 * access.step.unwrap_or(0);
        }
        (0..warm_up).try_for_each(|_| original.iterate(world))?;
        world.bases = bases;
        Ok(Self { first: warm_up, ..original })
    }

    pub fn iterate(&mut self, world: &mut World) -> Result<(), Fault> {
        let (problem, run) = (world.problem, &mut self.run);
        let graph = &problem.graph;
        let mut exits = problem.exits.iter().peekable();
        for &id in &graph.order[graph.phis().len()..] {
            let node = &graph[id];
            if self.iterations == self.first && matches!(node.op, Op::Load | Op::Store) {
                let pointer = run.value(world, node.address())?[0];
                world.pointers.insert(id, pointer);
            }
            if self.iterations > self.first && problem.steps.contains_key(&id) {
                run.values[id.index()] = stepped(run, world, id)?;
            } else {
                run.execute(world, id, Some(id))?;
            }
            if let Some(exit) = exits.next_if(|exit| exit.branch == id) {
                let leaves = run.holds(world, Some(exit.condition))? == exit.leaves_if;
                run.memory.exits.push(leaves);
            }
        }

        let mut is_within = self.within_limits == self.iterations;
        for limit in &problem.limits {
            let (ty, test) = (graph[limit.counter].ty, limit.comparison);
            let mut number = |id| {
                let word = run.value(world, id)?[0];
                Ok(if test.signed { signed(ty, word) } else { word as i128 })
            };
            let (counter, limit) = (number(limit.counter)?, number(limit.limit)?);
            is_within &=
                if counter == limit { test.or_equal } else { (counter < limit) == test.less };
        }
        self.within_limits += u64::from(is_within);
        self.iterations += 1;

        let mut next = SmallVec::<[Lanes; 8]>::new();
        for phi in graph.phis() {
            next.push(match problem.steps.contains_key(phi) {
                true => stepped(run, world, *phi)?,
                false => run.value(world, graph.feeds[phi].from)?.clone(),
            });
        }
        graph.phis().iter().zip(next).for_each(|(phi, value)| run.values[phi.index()] = value);
        Ok(())
    }
}

/// The next value of an induction or an address, on the word of scalar evolution.
fn stepped(run: &mut Run, world: &World, id: Id) -> Result<Lanes, Fault> {
    let (graph, step) = (run.graph, world.problem.steps[&id]);
    let step = signed(graph[step].ty, run.value(world, step)?[0]);
    Ok([wrap(graph[id].ty, run.value(world, id)?[0].wrapping_add_signed(step))].into())
}

impl World<'_> {
    /// Where a copy of the access `origin` starts with this pointer, and the size of its lanes.
    fn locate(&self, origin: Option<Id>, pointer: u128) -> Result<(i64, i64), Fault> {
        let graph = &self.problem.graph;
        let accesses = &self.problem.accesses;
        let place = accesses.binary_search_by_key(&origin, |access| Some(access.id));
        let access = &accesses[place.map_err(|_| Fault::Reads)?];

        let size = (access.size / i64::from(graph[access.value(graph)].ty.lane_count())).max(1);
        let distance = pointer.wrapping_sub(self.pointers[&access.id]) as i32;
        Ok((self.start(access) + i64::from(distance), size))
    }

    pub fn start(&self, access: &Access) -> i64 {
        self.bases[access.family] + access.offset
    }
}
