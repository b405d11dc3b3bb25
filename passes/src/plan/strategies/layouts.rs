//! Lists the layouts that are worth a trial.

use super::candidate::Candidate;
use super::cascade::Cascade;
use super::floats::carry;
use super::layout::{LaneAxis, Layout};
use crate::plan::algebras::floats::format::format;
use crate::plan::algebras::system::{Mode, System};
use crate::plan::assumptions::template::Order;
use crate::plan::{Hardware, Id, Op, Work};

/// The most vectors or scalars that a block has of each value.
const MOST_PARTS: u32 = 8;
/// The narrowest vector worth using, in bits.
const NARROWEST_VECTOR: u32 = 128;

/// Smallest first.
pub fn layouts(candidate: &Candidate, hardware: &Hardware) -> Vec<Layout> {
    let systems = &candidate.systems.linear;
    if systems.is_empty() {
        return vec![Layout::SERIAL];
    }
    let ty = |it: &System| if it.algebra.rounds() { format(it) } else { it.algebra.ty };
    let bits = systems.iter().map(|system| ty(system).bits()).max().unwrap_or(64);
    let natural = hardware.vector_bits / bits;
    let natural = if natural.is_power_of_two() && may_widen(candidate) { natural } else { 0 };
    let elements = candidate.cascades.iter().flatten().map(Cascade::elements).max();

    let mut layouts = vec![(1, LaneAxis::Iterations, 1)];
    for width in [natural / 2, natural] {
        if width > 1 && width * bits >= NARROWEST_VECTOR {
            layouts.push((width, LaneAxis::Iterations, 1));
        }
    }
    if let Some(elements) = elements.filter(|_| natural > 1) {
        // A cascade's lanes may be narrower than its state.
        let widths = [natural].into_iter().chain((bits == 64).then_some(2 * natural));
        layouts.extend(widths.map(|width| (width, LaneAxis::Elements, elements)));
    }
    let sizes = sizes(candidate);
    let most_parts = most_parts(candidate);
    let layouts = layouts.into_iter().flat_map(|(width, lanes, elements)| {
        let fills_parts = move |iterations: &u32| {
            let values = iterations * elements;
            values > 1 && values.is_multiple_of(width) && values / width <= most_parts
        };
        let sizes = sizes.clone().into_iter().filter(fills_parts);
        sizes.map(move |iterations| Layout { iterations, width, lanes })
    });
    layouts.collect()
}

/// The numbers of iterations in a block that suit every system.
fn sizes(Candidate { template, systems, .. }: &Candidate) -> Vec<u32> {
    let floats = || systems.linear.iter().filter(|system| system.algebra.rounds());
    let suits =
        |size: &u32| floats().all(|it| carry::iterations(&template.program, it).contains(size));
    (0..10).map(|exponent| 1 << exponent).filter(suits).collect()
}

fn most_parts(Candidate { template, systems, .. }: &Candidate) -> u32 {
    let has_work = template.program.graph.has(Op::Store)
        || !template.problem.exits.is_empty()
        || systems.serial.is_some();
    if !has_work && systems.linear.iter().all(|it| it.mode == Mode::Leap) {
        // A block of leaps is the same few operations whatever its size.
        MOST_PARTS * MOST_PARTS
    } else if systems.linear.iter().any(|it| it.algebra.rounds()) {
        // Floats carry one state however many parts they have, and end each block with tests that
        // more parts can share.
        4 * MOST_PARTS
    } else {
        MOST_PARTS
    }
}

/// Whether iterations can be the lanes of vectors.
fn may_widen(Candidate { template, systems, .. }: &Candidate) -> bool {
    let graph = &template.program.graph;
    let suits_lanes = |id: &Id| {
        let node = &graph[*id];
        let is_number = node.ty.is_number();
        let carries = node.op == Op::Phi && !template.problem.steps.contains_key(id);
        let is_call = node.op == Op::Other(Work::Call) || node.has_effects();
        (is_number || !carries) && !node.ty.is_vector() && !is_call
    };
    // A vector of states needs loads that the exit they decide might have prevented.
    let decides_exit = || systems.linear.iter().any(|system| system.decides_exit);
    let is_allowed = template.problem.may_vectorize
        && template.order == Order::LoadsFirst
        && systems.serial.is_none();
    is_allowed && !decides_exit() && graph.order.iter().all(suits_lanes)
}
