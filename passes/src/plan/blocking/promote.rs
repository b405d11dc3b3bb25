//! Takes out of memory what a loop keeps there: invariants that it loads again and again, results
//! that it stores again and again, and state that it stores and loads back.

use rustc_hash::FxHashMap;

use super::hazards;
use super::problem::{Access, Motion, Problem};
use super::program::{Program, Section};
use crate::plan::{Feed, Id, Node, Op, Operator, Refusal, Traits, Type, Work};

/// One iteration of the loop, as the template of a program.
#[derive(Clone)]
pub struct Body<'a> {
    pub problem: &'a Problem,
    pub program: Program,
    /// Whether a block may do all its loads and then all its stores, given [`hazards::guard`].
    /// Otherwise everything that touches memory keeps its order.
    pub reorders: bool,
    /// Loads that are now phis, and so cannot miss a store.
    pub forwarded: Vec<Id>,
    /// Whether stores were dropped that the original loop must do once more.
    pub drops_stores: bool,
    /// Whether a recurrence stays as it is, and if so why.
    pub is_serial: bool,
    pub why_serial: Refusal,
    /// The fewest iterations that must run for the set-up's loads to be the loop's own.
    pub least_trips: u32,
}

pub fn promote(problem: &Problem) -> Result<Body<'_>, Refusal> {
    let graph = &problem.graph;
    let in_order = Body {
        problem,
        program: Program::new(graph.clone()),
        reorders: false,
        forwarded: Vec::new(),
        drops_stores: false,
        is_serial: false,
        why_serial: Refusal::NotLinear,
        least_trips: 0,
    };
    let has_effects = graph.order.iter().any(|&id| graph[id].traits.contains(Traits::EFFECTS));
    let mut reordered = Body { reorders: true, ..in_order.clone() };
    let substitutes = reordered.forward_stores();
    let mut body = if !has_effects && hazards::guard(&mut reordered.clone(), 2, None).is_ok() {
        reordered.substitute(substitutes);
        reordered
    } else if problem.exits.is_empty() {
        in_order
    } else {
        // A block must pass all its exits before it does anything that cannot be taken back.
        return Err(Refusal::EffectsBeforeExit);
    };
    body.hoist_invariants();
    Ok(body)
}

impl Body<'_> {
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
        *self.program.graph[access].operands.last().expect("an access has an address")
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

    /// Makes a line of phis for each store that later iterations load. Returns the phi for each
    /// such load.
    fn forward_stores(&mut self) -> FxHashMap<Id, Id> {
        let problem = self.problem;
        let mut substitutes = FxHashMap::default();
        for (place, store) in problem.accesses.iter().enumerate() {
            if !store.is_store || !problem.exits.is_empty() || !is_only_writer(problem, place) {
                continue;
            }
            let stored = problem.graph[store.id].operands[0];
            let loads = problem.accesses.iter().filter_map(|load| {
                let feed =
                    problem.graph.feeds.get(&load.id).filter(|feed| feed.from == store.id)?;
                let is_whole = problem.graph[load.id].ty == problem.graph[stored].ty;
                // An address that cannot be computed ahead of the loop has no known motion.
                let follows = load.motion == store.motion;
                (is_whole && follows && feed.distance > 0).then_some((feed.distance, load.id))
            });
            let loads: Vec<_> = loads.collect();
            let Some(&(farthest, oldest)) = loads.iter().max() else { continue };
            let address = self.address_of(oldest);
            let mut from = stored;
            for distance in 1..=farthest {
                // The oldest load reads this value itself, a few iterations on.
                let (first, later) = (self.first_value(address), farthest - distance);
                let later = self.program.number(Type::INDEX, later.into());
                let address = self.advance(first, later, problem.steps[&address]);
                let initial = Node { operands: [address][..].into(), ..self.copy_of(oldest) };
                let initial = self.program.place(initial, Section::Setup);
                let phi = Node::new(Op::Phi, self.program.ty(stored), &[initial]);
                let phi = self.program.place(phi, Section::Template);
                self.program.graph.feeds.insert(phi, Feed { from, distance: 1 });
                self.program.graph.order.insert(0, phi);
                substitutes
                    .extend(loads.iter().filter(|it| it.0 == distance).map(|it| (it.1, phi)));
                from = phi;
            }
            self.least_trips = self.least_trips.max(farthest + 1);
        }
        self.forwarded = substitutes.keys().copied().collect();
        substitutes
    }

    /// Moves to the set-up what is the same in every iteration, and drops stores that the next
    /// iteration overwrites.
    fn hoist_invariants(&mut self) {
        let mut substitutes = FxHashMap::default();
        for id in self.program.graph.order.clone() {
            let mut node = self.copy_of(id);
            node.operands
                .iter_mut()
                .for_each(|id| *id = substitutes.get(id).copied().unwrap_or(*id));
            let is_invariant = |id: &Id| self.program.is_invariant(*id);
            let may_drop = node.op == Op::Store && self.reorders && self.problem.leaves_at_end;
            if may_drop && is_invariant(&node.operands[1]) {
                self.drops_stores = true;
                self.program.graph.order.retain(|&other| other != id);
                continue;
            }
            let may_move = match node.op {
                Op::Load => self.reorders && self.problem.access(id).motion == Motion::Step(0),
                Op::Divide { .. } => node.ty.is_float(),
                Op::Other(Work::Address) => true,
                op => op != Op::Store && node.traits.contains(Traits::LANEWISE),
            };
            if may_move && node.operands.iter().all(is_invariant) {
                // The count of iterations may need arithmetic, but only a long loop may load.
                let earliest = if node.op == Op::Load { Section::Setup } else { Section::Entry };
                let sections = node.operands.iter().map(|&id| self.program.section(id));
                let section = sections.fold(earliest, Section::max);
                substitutes.insert(id, self.program.place(node, section));
            }
        }
        self.substitute(substitutes);
    }
}

/// Whether no other store, and no other iteration of this one, writes the bytes that it writes.
fn is_only_writer(problem: &Problem, place: usize) -> bool {
    let store = &problem.accesses[place];
    let Motion::Step(step) = store.motion else { return false };
    let misses = |other: &Access| {
        let gap = (other.offset - store.offset).rem_euclid(step.abs());
        other.family == store.family && gap >= store.size && gap + other.size <= step.abs()
    };
    let others = problem.may_alias.iter().filter_map(|&(a, b)| match place {
        _ if a == place => Some(&problem.accesses[b]),
        _ if b == place => Some(&problem.accesses[a]),
        _ => None,
    });
    step.abs() >= store.size && others.filter(|other| other.is_store).all(misses)
}
