//! Composes what a group does ahead of its joint loops: it counts its lanes, and surveys their heads.

use rustc_hash::FxHashMap;

use super::buffer::{self, Buffer, Slot, stored};
use crate::plan::assumptions::independence::Independence;
use crate::plan::operations::routine::{Composer, Over, Purpose};
use crate::plan::problem::trace::{HeadStep, Item, Trace};
use crate::plan::{Id, Node, Op, Operator, Section, Type};

/// How many iterations at the start of a nest may be too short for a group, as a triangle's are.
const PATIENCE: i64 = 8;

/// The inputs that the caller gives a routine, besides the trace's.
#[derive(Clone, Copy)]
pub struct Given {
    /// How many outer iterations are over.
    pub done: Id,
    pub buffer: Id,
}

pub struct Group<'a> {
    pub trace: &'a Trace,
    pub facts: &'a Independence,
    pub code: Composer,
    pub given: Given,
    pub buffer: Buffer,
    /// The outer iterations that are left, and how many of them this group has.
    pub available: Id,
    pub lanes: Id,
    /// The least and the greatest count among the lanes, for each loop that has one.
    pub counts: FxHashMap<usize, [Id; 2]>,
    /// The values from the head that the joint loops or the guards fetch.
    pub held: Vec<Id>,
    /// How many of the head's steps have been composed.
    composed: usize,
    /// The copy of each head value, for every lane or for the one at hand.
    copies: FxHashMap<Id, Id>,
}

impl Given {
    pub fn new(trace: &mut Trace) -> Self {
        let mut input = |ty| trace.program.place(Node::new(Op::Input, ty, &[]), Section::Given);
        Self { done: input(Type::INDEX), buffer: input(Type::POINTER) }
    }
}

impl<'a> Group<'a> {
    pub fn new(trace: &'a Trace, facts: &'a Independence, given: Given, buffer: Buffer) -> Self {
        let mut group = Self {
            trace,
            facts,
            code: Composer::new(trace.program.clone()),
            given,
            buffer,
            available: given.done,
            lanes: given.done,
            counts: FxHashMap::default(),
            held: Vec::new(),
            composed: 0,
            copies: FxHashMap::default(),
        };
        let limits = Vec::from_iter(trace.limits.iter().map(|&it| group.copy(it)));
        let program = &mut group.code.program;
        let limit = limits.into_iter().reduce(|a, b| program.join(Operator::UMin, a, b));
        group.available = program.binary(Op::Sub, limit.expect("it is counted"), given.done);
        group
    }

    /// The value of a head node. One that differs by lane needs a lane at hand.
    pub fn copy(&mut self, id: Id) -> Id {
        let mut node = self.trace.graph()[id].clone();
        if let Some(known) = self.copies.get(&id).copied().or(node.is_given().then_some(id)) {
            return known;
        }
        node.operands.iter_mut().for_each(|it| *it = self.copy(*it));
        let copy = self.code.program.push(node);
        self.copies.insert(id, copy);
        copy
    }

    /// Whether [`Group::copy`] can give `id` now, for all lanes or else for any one.
    pub fn is_ready(&self, id: Id) -> bool {
        let later =
            self.trace.head[self.composed..].iter().filter(|it| matches!(it, HeadStep::Do(_)));
        let cone = self.trace.cone([id]);
        !later
            .map(|it| it.id())
            .chain(self.trace.carried.iter().copied())
            .any(|it| cone.contains(&it))
    }

    /// Declines unless the condition holds.
    pub fn require(&mut self, holds: Id, purpose: Purpose) {
        let none = self.code.program.index(0);
        self.code.require(holds, none, purpose);
    }

    /// The same, but early in the nest it may have the serial copy run one iteration unaided.
    pub fn require_or_pass(&mut self, holds: Id) {
        let program = &mut self.code.program;
        let patience = program.index(if self.trace.may_pass { PATIENCE } else { 0 });
        let is_early = program.is_below(self.given.done, patience);
        let lanes = program.convert(is_early, Type::INDEX.element);
        self.code.require(holds, lanes, Purpose::Safety);
    }

    /// Composes the head's first steps, as far as they are the same for all lanes.
    pub fn common_head(&mut self) {
        let trace = self.trace;
        for &step in trace.head.iter().take_while(|it| !trace.differs_by_lane(it.id())) {
            self.head_step(step);
        }
        for (place, inner) in trace.loops.iter().enumerate() {
            if let Some(count) =
                inner.count.filter(|&it| !trace.differs_by_lane(it) && self.is_ready(it))
            {
                let count = self.copy(count);
                self.counts.insert(place, [count; 2]);
            }
        }
    }

    /// Composes the rest of the head, one lane after another. It keeps the `held` values, and finds
    /// the counts of the loops at `places`.
    pub fn survey(&mut self, held: &[Id], places: &[usize]) {
        let trace = self.trace;
        let places =
            Vec::from_iter(places.iter().copied().filter(|it| !self.counts.contains_key(it)));
        if self.composed == trace.head.len() && held.is_empty() && places.is_empty() {
            return;
        }
        let [zero, all] = [0, -1].map(|it| self.code.program.index(it));
        let firsts = trace.carried.iter().map(|&phi| trace.graph()[phi].operands[0]);
        let initial = Vec::from_iter(firsts.chain(places.iter().flat_map(|_| [all, zero])));
        self.each_lane(&initial, |group, lane, phis| {
            let (carried, bounds) = phis.split_at(trace.carried.len());
            let iteration = group.code.program.join(Operator::Add, group.given.done, lane);
            group.take_up(iteration);
            group.copies.extend(trace.carried.iter().copied().zip(carried.iter().copied()));
            trace.head[group.composed..].iter().for_each(|&step| group.head_step(step));
            for &id in held {
                let value = group.copy(id);
                group.keep(id, lane, value);
            }
            let mut next = Vec::from_iter(
                trace.carried.iter().map(|phi| group.copy(trace.graph().feeds[phi].from)),
            );
            for (&place, bounds) in places.iter().zip(bounds.chunks(2)) {
                let count = trace.loops[place].count.expect("only a count is asked for");
                let (differs, count) = (trace.differs_by_lane(count), group.copy(count));
                let program = &mut group.code.program;
                let found = [
                    program.join(Operator::UMin, bounds[0], count),
                    program.join(Operator::UMax, bounds[1], count),
                ];
                group.counts.insert(place, if differs { found } else { [count; 2] });
                next.extend(found);
            }
            next
        });
    }

    /// Composes a loop over the lanes. `body` gets the lane and its phis, and gives their next values.
    pub fn each_lane(
        &mut self,
        initial: &[Id],
        body: impl FnOnce(&mut Self, Id, &[Id]) -> Vec<Id>,
    ) {
        let zero = self.code.program.index(0);
        let phis = self.code.open_loop(&[&[zero], initial].concat());
        let next = body(self, phis[0], &phis[1..]);
        let lane = self.code.program.plus(phis[0], 1);
        let again = self.code.program.is_below(lane, self.lanes);
        self.code.close_loop(Over::Lanes, &[&[lane], &next[..]].concat(), again);
    }

    /// About how many iterations the innermost loops run in one lane; none if that is not known yet.
    /// A count that changes is taken at whichever end of the nest it is greater.
    pub fn length(&mut self, items: &[Item]) -> Option<Id> {
        let mut total = self.code.program.index(0);
        for item in items {
            let &Item::Loop(place) = item else { continue };
            let inner = &self.trace.loops[place];
            let count = inner.count?;
            let count = match self.counts.get(&place) {
                _ if self.trace.differs_by_lane(count) && self.is_formula(count) => {
                    self.at_either_end(count)
                }
                Some(counts) => counts[0],
                None if self.is_ready(count) && !self.trace.differs_by_lane(count) => {
                    self.copy(count)
                }
                None => return None,
            };
            let mut trips = self.code.program.plus(count, 1);
            if inner.body.iter().any(|it| matches!(it, Item::Loop(_))) {
                let each = self.length(&inner.body)?;
                trips = self.code.program.join(Operator::Mul, trips, each);
            }
            total = self.code.program.join(Operator::Add, total, trips);
        }
        Some(total)
    }

    /// Stores a value for `lane`, or a vector for the lanes from there on.
    pub fn keep(&mut self, id: Id, lane: Id, value: Id) {
        let program = &mut self.code.program;
        let value = program.convert(value, stored(program.ty(value)).element);
        let address = self.place_of(id, lane);
        self.code.act(Node::new(Op::Store, Type::NOTHING, &[value, address]));
    }

    /// The node that loads a head value for so many lanes.
    pub fn fetching(&mut self, id: Id, lane: Id, width: u32) -> Node {
        if !self.held.contains(&id) {
            self.held.push(id);
        }
        let address = self.place_of(id, lane);
        Node::new(Op::Load, stored(self.trace.graph()[id].ty).widened(width), &[address])
    }

    pub fn keep_word(&mut self, slot: Slot, value: Id) {
        let address = self.word(slot);
        self.code.act(Node::new(Op::Store, Type::NOTHING, &[value, address]));
    }

    pub fn word(&mut self, slot: Slot) -> Id {
        let offset = self.code.program.index(self.buffer.reserve(slot, Type::INDEX));
        self.code.program.displace(self.given.buffer, offset)
    }

    fn place_of(&mut self, id: Id, lane: Id) -> Id {
        let (ty, program) = (self.trace.graph()[id].ty, &mut self.code.program);
        let [offset, stride] = [self.buffer.reserve(Slot::Lanes(id), ty), buffer::stride(ty)]
            .map(|it| program.index(it));
        let distance = program.join(Operator::Mul, lane, stride);
        let place = program.displace(self.given.buffer, distance);
        program.displace(place, offset)
    }

    fn head_step(&mut self, step: HeadStep) {
        self.composed += 1;
        match step {
            HeadStep::Require(id) => {
                let holds = self.copy(id);
                self.require_or_pass(holds);
            }
            HeadStep::Do(id) => {
                let mut node = self.trace.graph()[id].clone();
                node.operands.iter_mut().for_each(|it| *it = self.copy(*it));
                let copy = self.code.act(node);
                self.copies.insert(id, copy);
            }
        }
    }

    /// Makes this outer iteration the one at hand.
    fn take_up(&mut self, iteration: Id) {
        self.copies.retain(|&id, _| !self.trace.differs_by_lane(id));
        self.copies.insert(self.trace.iteration, iteration);
    }

    /// Whether it can be computed for any iteration, with nothing more loaded.
    fn is_formula(&self, id: Id) -> bool {
        let cone = self.trace.cone([id]);
        let is_own = |it: &HeadStep| self.trace.differs_by_lane(it.id()) && cone.contains(&it.id());
        self.is_ready(id) && !self.trace.head.iter().any(is_own)
    }

    fn at_either_end(&mut self, count: Id) -> Id {
        let end = self.code.program.join(Operator::Add, self.given.done, self.available);
        let [first, last] = [self.given.done, self.code.program.plus(end, -1)].map(|iteration| {
            self.take_up(iteration);
            let count = self.copy(count);
            // A loop that is skipped there seems to have no end.
            let is_skipped = self.code.program.is_at_least(count, i32::MAX);
            let none = self.code.program.index(0);
            self.code.program.select(is_skipped, none, count)
        });
        self.code.program.join(Operator::UMax, first, last)
    }
}
