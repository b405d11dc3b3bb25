//! Takes out of memory what a loop keeps there: invariants that it loads again and again, results
//! that it stores again and again, and state that it stores and loads back.

use rustc_hash::FxHashMap;

use super::body::Body;
use super::hazards;
use super::problem::Problem;
use super::program::Section;
use crate::plan::memory::{self, Relay};
use crate::plan::{Feed, Id, Node, Op, Refusal, Traits, Type, Work};

pub fn promote(problem: &Problem, warms_up: bool) -> Result<Body<'_>, Refusal> {
    let mut reordered = Body { reorders: true, ..Body::new(problem, warms_up) };
    let substitutes = reordered.forward_stores();
    let may_reorder =
        !problem.graph.has_effects() && hazards::guard(&mut reordered.clone(), 2, None).is_ok();
    let mut body = if may_reorder {
        reordered.substitute(substitutes);
        reordered
    } else if problem.exits.is_empty() {
        Body::new(problem, warms_up)
    } else {
        // A block must pass all its exits before it does anything that cannot be taken back.
        return Err(Refusal::EffectsBeforeExit);
    };
    body.hoist_invariants();
    body.narrow_state();
    Ok(body)
}

impl Body<'_> {
    /// Makes a line of phis for each store that later iterations load. Returns the phi for each
    /// such load.
    fn forward_stores(&mut self) -> FxHashMap<Id, Id> {
        let problem = self.problem;
        let mut substitutes = FxHashMap::default();
        if !problem.exits.is_empty() {
            return substitutes;
        }
        let relays = memory::relays(&problem.graph, &problem.accesses, &problem.may_alias);
        for Relay { store, loads } in relays {
            let (stored, (farthest, oldest)) =
                (problem.graph[store].operands[0], loads[loads.len() - 1]);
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
                Op::Load => self.reorders && self.problem.access(id).step == Some(0),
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
