//! One iteration of the loop, which every block is made from.

use rustc_hash::FxHashMap;

use super::overlap::Separation;
use crate::plan::problem::Problem;
use crate::plan::{Feed, Id, Node, Op, Operator, Program, Section, Traits, Type};

/// The loop as the template of a program.
#[derive(Clone)]
pub struct Template<'a> {
    pub problem: &'a Problem,
    pub program: Program,
    pub order: Order,
    /// The accesses that have left the template, and what must hold for that.
    pub promoted: Vec<Id>,
    pub separations: Vec<Separation>,
    /// What the loads among them have become.
    pub replaced: FxHashMap<Id, Id>,
    /// Each store that now waits until the blocks are over, with the phi that has its value.
    pub write_backs: Vec<(Id, Id)>,
    /// Whether stores were dropped that the rest must do once more.
    pub drops_stores: bool,
    /// The fewest iterations that must run for the set-up's loads to be the loop's own.
    pub least_trips: u32,
    /// After a warm-up, the input that says how many of the counted iterations are over.
    pub elapsed: Option<Id>,
}

/// When the fast path is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// Before the first iteration.
    Entry,
    /// Between two iterations. Each phi then starts from a new input.
    AfterWarmUp,
}

/// The order of a block's loads and stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    AsWritten,
    /// All loads, then all stores, given [`super::overlap::for_loads_first`].
    LoadsFirst,
}

impl<'a> Template<'a> {
    /// The loop as it is.
    pub fn new(problem: &'a Problem, start: Start) -> Self {
        let mut program = Program::new(problem.graph.clone());
        let input = |program: &mut Program, ty| {
            program.place(Node::new(Op::Input, ty, &[]), Section::Given)
        };
        let elapsed = (start == Start::AfterWarmUp).then(|| input(&mut program, Type::INDEX));
        for &phi in problem.graph.phis().iter().filter(|_| elapsed.is_some()) {
            program.graph[phi].operands[0] = input(&mut program, problem.graph[phi].ty);
        }
        Self {
            problem,
            program,
            order: Order::AsWritten,
            promoted: Vec::new(),
            separations: Vec::new(),
            replaced: FxHashMap::default(),
            write_backs: Vec::new(),
            drops_stores: false,
            least_trips: 0,
            elapsed,
        }
    }

    /// Whether blocks may run the last iteration too, and leave the loop.
    pub fn may_finish(&self) -> bool {
        self.problem.leaves_at_end && self.problem.leaves_only_state && !self.drops_stores
    }

    /// Adds a phi that starts at `initial`, and then is what `from` was an iteration before.
    pub fn add_phi(&mut self, initial: Id, from: Id) -> Id {
        let phi = Node::new(Op::Phi, self.program.ty(initial), &[initial]);
        let phi = self.program.place(phi, Section::Template);
        self.program.graph.feeds.insert(phi, Feed { from, distance: 1 });
        self.program.graph.order.insert(0, phi);
        phi
    }

    /// Adds to the set-up what `load` would read so many iterations after the first.
    pub fn load_ahead(&mut self, load: Id, iterations: u32) -> Id {
        let address = self.address_of(load);
        let mut ahead = self.first_value(address);
        if iterations > 0 {
            let iterations = self.program.number(Type::INDEX, iterations.into());
            ahead = self.advance(ahead, iterations, self.problem.steps[&address]);
        }
        let copy = Node { operands: [ahead][..].into(), ..self.copy_of(load) };
        self.program.place(copy, Section::Setup)
    }

    /// The value that an induction or an address of the template has in the first iteration.
    pub fn first_value(&mut self, id: Id) -> Id {
        let node = self.program.graph[id].clone();
        match node.op {
            _ if self.program.is_invariant(id) => id,
            Op::Phi => node.operands[0],
            _ => {
                let operands = node.operands.iter().map(|&id| self.first_value(id)).collect();
                self.program.push(Node { operands, ..self.copy_of(id) })
            }
        }
    }

    /// `start + count * step`, for an integer or a pointer.
    pub fn advance(&mut self, start: Id, count: Id, step: Id) -> Id {
        let program = &mut self.program;
        // Equal steps then share their products.
        let step =
            program.graph[step].int_value().map_or(step, |it| program.number(program.ty(step), it));
        let count = program.convert(count, program.ty(step).element);
        let distance = program.binary(Op::Join(Operator::Mul), count, step);
        let op = if program.ty(start).is_int() { Op::Join(Operator::Add) } else { Op::Offset };
        program.binary(op, start, distance)
    }

    /// A node that does what the template's node `id` does.
    pub fn copy_of(&self, id: Id) -> Node {
        let node = &self.program.graph[id];
        let is_instruction = id.index() < self.problem.graph.len();
        let origin = (is_instruction && !node.traits.contains(Traits::SELECTED)).then_some(id);
        Node {
            origin: node.origin.or(origin),
            traits: node.traits - Traits::FORWARDED,
            ..node.clone()
        }
    }

    pub fn address_of(&self, access: Id) -> Id {
        self.program.graph[access].address()
    }

    /// Makes the template's operations read each substitute in place of its key.
    pub fn substitute(&mut self, substitutes: &FxHashMap<Id, Id>) {
        let graph = &mut self.program.graph;
        let replace = |id: &mut Id| {
            while let Some(&substitute) = substitutes.get(id) {
                *id = substitute;
            }
        };
        graph.order.retain(|id| !substitutes.contains_key(id));
        for place in 0..graph.order.len() {
            let id = graph.order[place];
            if graph[id].op != Op::Phi {
                graph[id].operands.iter_mut().for_each(replace);
            }
        }
        graph.feeds.values_mut().for_each(|feed| replace(&mut feed.from));
    }
}
