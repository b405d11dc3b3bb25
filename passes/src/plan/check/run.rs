//! Runs operations, with their memory.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::memory::Memory;
use super::rules::require;
use crate::plan::operations::field::hash;
use crate::plan::operations::interpret::{Dice, Words, wrap};
use crate::plan::problem::Problem;
use crate::plan::problem::memory::Access;
use crate::plan::strategies::fast_path::{Stage, Test};
use crate::plan::{Fault, Graph, Id, Op, Type};

/// What the two runs of a trial have in common.
#[derive(Clone)]
pub struct World<'a> {
    pub problem: &'a Problem,
    pub dice: Dice,
    /// The inputs and the invariant conditions that decide how long the loop is.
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
    values: Vec<Words>,
    pub memory: Memory,
}

/// How a stage ended.
pub struct Ending {
    pub iterations: u64,
    /// Whether the trial ended it, rather than its own count.
    pub is_cut_short: bool,
}

impl<'a> Run<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, values: vec![Words::new(); graph.len()], memory: Memory::default() }
    }

    pub fn set(&mut self, id: Id, value: Words) {
        self.values[id.index()] = value;
    }

    pub fn value(&mut self, world: &World, id: Id) -> Result<&Words, Fault> {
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

    /// Whether the test holds, or is absent.
    pub fn passes(&mut self, world: &World, test: Option<&Test>) -> Result<bool, Fault> {
        test.into_iter().try_for_each(|test| self.section(world, &test.operations))?;
        self.holds(world, test.map(|test| test.holds))
    }

    /// Runs planned operations that are neither phis nor exits.
    pub fn section(&mut self, world: &World, operations: &[Id]) -> Result<(), Fault> {
        operations.iter().try_for_each(|&id| self.execute(world, id, self.graph[id].origin))
    }

    /// Runs a stage, but for at most `most` blocks.
    pub fn stage(&mut self, world: &World, stage: &Stage, most: u64) -> Result<Ending, Fault> {
        let (graph, mut ending) = (self.graph, Ending { iterations: 0, is_cut_short: false });
        let is_entered = self.passes(world, stage.entry.as_ref())?;
        if is_entered {
            self.section(world, &stage.setup)?;
            ending = self.blocks(world, stage, most)?;
            self.section(world, &stage.join)?;
        }
        self.assign(world, &stage.results, |id| graph[id].operands[usize::from(!is_entered)])?;
        // Later code must not count on a stage that may be skipped.
        let own = [&stage.setup, &stage.body, &stage.join].into_iter().flatten();
        own.for_each(|id| self.values[id.index()].clear());
        Ok(ending)
    }

    /// Early exits are recorded, and no block is left or given up.
    fn blocks(&mut self, world: &World, stage: &Stage, most: u64) -> Result<Ending, Fault> {
        let graph = self.graph;
        let phis = stage.body.iter().take_while(|&&id| graph[id].op == Op::Phi).count();
        let (phis, operations) = stage.body.split_at(phis);
        let count_exit = operations.last().filter(|_| stage.is_counted);
        self.assign(world, phis, |phi| graph[phi].operands[0])?;
        let (mut blocks, mut is_over) = (0, false);
        while blocks < most && !is_over {
            let mut has_acted = false;
            for id in operations {
                let node = &graph[*id];
                if matches!(node.op, Op::GiveUpUnless(_)) {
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
                    is_over = leaves;
                } else {
                    // After an early exit the whole block is run again.
                    require(!has_acted, Fault::Exits)?;
                    self.memory.exits.push(leaves);
                }
            }
            self.assign(world, phis, |phi| graph.feeds[&phi].from)?;
            operations.iter().for_each(|id| self.values[id.index()].clear());
            blocks += 1;
        }
        Ok(Ending {
            iterations: blocks * u64::from(stage.layout.iterations),
            is_cut_short: !is_over,
        })
    }

    /// Gives the phis new values, all at once.
    pub fn assign(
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

    pub fn execute(&mut self, world: &World, id: Id, origin: Option<Id>) -> Result<(), Fault> {
        let (node, dice) = (&self.graph[id], world.dice);
        node.operands.iter().try_for_each(|&id| self.value(world, id).map(drop))?;
        let operands: SmallVec<[&Words; 4]> =
            node.operands.iter().map(|id| &self.values[id.index()]).collect();
        let chosen = origin.filter(|_| node.ty == Type::BOOL).and_then(|it| world.chosen.get(&it));
        let value = match (node.op, &operands[..]) {
            _ if let Some(&truth) = chosen => [truth].into(),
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
