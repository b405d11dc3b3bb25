//! One iteration of the loop, which every shape of block is made from.

use rustc_hash::FxHashMap;

use super::problem::Problem;
use super::program::{Program, Section};
use crate::plan::{Id, Node, Op, Operator, Refusal, Traits};

/// The loop as the template of a program.
#[derive(Clone)]
pub struct Body<'a> {
    pub problem: &'a Problem,
    pub program: Program,
    /// Whether a block may do all its loads and then all its stores, given
    /// [`super::hazards::guard`]. Otherwise everything that touches memory keeps its order.
    pub reorders: bool,
    /// Loads that are now phis, and so cannot miss a store.
    pub forwarded: Vec<Id>,
    /// Whether stores were dropped that the original loop must do once more.
    pub drops_stores: bool,
    /// If a recurrence stays as it is, the reason.
    pub serial: Option<Refusal>,
    /// The fewest iterations that must run for the set-up's loads to be the loop's own.
    pub least_trips: u32,
    /// Whether the original runs some iterations first. Each phi then starts from a new input,
    /// which stands for its value after those.
    pub warms_up: bool,
}

impl<'a> Body<'a> {
    /// The loop as it is.
    pub fn new(problem: &'a Problem, warms_up: bool) -> Self {
        let mut program = Program::new(problem.graph.clone());
        for &phi in problem.graph.phis().iter().filter(|_| warms_up) {
            let start = Node::new(Op::Input, program.ty(phi), &[]);
            program.graph[phi].operands[0] = program.place(start, Section::Given);
        }
        Self {
            problem,
            program,
            warms_up,
            reorders: false,
            forwarded: Vec::new(),
            drops_stores: false,
            serial: None,
            least_trips: 0,
        }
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
    pub fn substitute(&mut self, substitutes: FxHashMap<Id, Id>) {
        let graph = &mut self.program.graph;
        let replace = |id: &mut Id| *id = substitutes.get(id).copied().unwrap_or(*id);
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
