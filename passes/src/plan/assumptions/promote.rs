//! Takes out of a loop what it need not do in each iteration: the loads and stores of [`cells`] and
//! [`forward`], and arithmetic on invariants.

use rustc_hash::FxHashMap;

use super::overlap::{self, Separation};
use super::template::{Order, Start, Template};
use super::{cells, forward};
use crate::plan::problem::Problem;
use crate::plan::{Feed, Id, Op, Refusal, Section, Traits};

/// The template with as little in memory as guards allow. Loads get their values in registers from
/// at most `reach` iterations back.
pub fn promote(problem: &Problem, start: Start, reach: u32) -> Result<Template<'_>, Refusal> {
    let mut template = Template::new(problem, start);
    let has_room = |template: &Template, more: &[Separation]| {
        overlap::merge(template.separations.iter().chain(more).copied()).is_ok()
    };
    for relay in forward::relays(problem, reach) {
        if has_room(&template, &relay.separations) {
            relay.apply(&mut template);
        }
    }
    for cell in cells::cells(problem) {
        if has_room(&template, &cell.separations) {
            cell.apply(&mut template);
        }
    }
    let reordering = overlap::for_loads_first(problem, &template.promoted, 2);
    if !problem.graph.has_effects() && reordering.is_ok_and(|it| has_room(&template, &it)) {
        template.order = Order::LoadsFirst;
    } else if !problem.exits.is_empty() {
        // A block must pass all its exits before it does anything that cannot be taken back.
        return Err(Refusal::EffectsBeforeExit);
    }
    template.substitute(&template.replaced.clone());
    hoist_invariants(&mut template);
    Ok(template)
}

/// The template with only what holds in any run, with no guard: the original can be changed so.
pub fn promote_in_place(problem: &Problem) -> Template<'_> {
    let mut template = Template::new(problem, Start::Entry);
    let relays = forward::relays(problem, Feed::IN_FLIGHT).into_iter();
    for relay in relays.filter(|it| it.separations.is_empty()) {
        relay.without_gaps().apply(&mut template);
    }
    template.substitute(&template.replaced.clone());
    template
}

fn hoist_invariants(template: &mut Template) {
    let mut substitutes = FxHashMap::default();
    for id in template.program.graph.order.clone() {
        let mut node = template.copy_of(id);
        node.operands.iter_mut().for_each(|id| *id = substitutes.get(id).copied().unwrap_or(*id));
        let may_move = match node.op {
            Op::Load | Op::Store => false,
            Op::Divide { .. } => node.ty.is_float(),
            Op::Address { .. } | Op::PointerBits => true,
            _ => node.traits.contains(Traits::LANEWISE),
        };
        if may_move && node.operands.iter().all(|id: &Id| template.program.is_invariant(*id)) {
            substitutes.insert(id, template.program.place(node, Section::Setup));
        }
    }
    template.substitute(&substitutes);
}
