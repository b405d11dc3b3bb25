//! The ways to lay out a block.

use super::body::Body;
use super::cascade::Cascade;
use super::floats;
use super::system::{Mode, System};
use crate::plan::{Hardware, Id, Op, Work};

/// The most vectors or scalars that a block has of each value.
const MOST_PARTS: u32 = 8;
/// The narrowest vector worth using, in bits.
const NARROWEST_VECTOR: u32 = 128;

/// How a block of iterations is laid out.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub iterations: u32,
    /// The lanes of a vector, or one for scalar code.
    pub width: u32,
    /// Whether integer sums take the form of [`super::cascade`].
    pub cascades: bool,
}

impl Shape {
    pub(super) fn cascade(self, system: &System) -> Option<&Cascade> {
        system.cascade.as_ref().filter(|_| self.cascades)
    }
}

/// The shapes worth trying, smallest first.
pub fn shapes(
    body: &Body,
    systems: &[System],
    hardware: &Hardware,
) -> impl Iterator<Item = Shape> + use<> {
    let ty = |it: &System| if it.algebra.rounds() { floats::format(it) } else { it.algebra.ty };
    let bits = systems.iter().map(|system| ty(system).bits()).max().unwrap_or(64);
    let natural = hardware.vector_bits / bits;
    let natural = if natural.is_power_of_two() && may_widen(body, systems) { natural } else { 0 };
    let elements = systems.iter().filter_map(|system| system.cascade.as_ref());
    let elements = elements.map(Cascade::elements).max();

    let mut layouts = vec![(1, false, 1)];
    for width in [natural / 2, natural] {
        if width > 1 && width * bits >= NARROWEST_VECTOR {
            layouts.push((width, false, 1));
        }
    }
    if let Some(elements) = elements.filter(|_| natural > 1) {
        // A cascade's lanes may be narrower than its state.
        let widths = [natural].into_iter().chain((bits == 64).then_some(2 * natural));
        layouts.extend(widths.map(|width| (width, true, elements)));
    }
    let sizes = sizes(body, systems);
    let most_parts = most_parts(body, systems);
    layouts.into_iter().flat_map(move |(width, cascades, elements)| {
        let fills_parts = move |iterations: &u32| {
            let lanes = iterations * elements;
            lanes > 1 && lanes.is_multiple_of(width) && lanes / width <= most_parts
        };
        let sizes = sizes.clone().into_iter().filter(fills_parts);
        sizes.map(move |iterations| Shape { iterations, width, cascades })
    })
}

/// The numbers of iterations in a block that suit every system.
fn sizes(body: &Body, systems: &[System]) -> Vec<u32> {
    let floats = || systems.iter().filter(|system| system.algebra.rounds());
    let suits =
        |size: &u32| floats().all(|it| floats::iterations(&body.program, it).contains(size));
    (0..10).map(|exponent| 1 << exponent).filter(suits).collect()
}

fn most_parts(body: &Body, systems: &[System]) -> u32 {
    let has_work = body.program.graph.has(Op::Store)
        || !body.problem.exits.is_empty()
        || body.serial.is_some();
    if !has_work && systems.iter().all(|it| it.mode == Mode::Leap) {
        // A block of leaps is the same few operations whatever its size.
        MOST_PARTS * MOST_PARTS
    } else if systems.iter().any(|it| it.algebra.rounds()) {
        // Floats carry one state however many parts they have, and end each block with tests that
        // more parts can share.
        4 * MOST_PARTS
    } else {
        MOST_PARTS
    }
}

/// Whether iterations can be the lanes of vectors.
fn may_widen(body: &Body, systems: &[System]) -> bool {
    let graph = &body.program.graph;
    let suits_lanes = |id: &Id| {
        let node = &graph[*id];
        let is_number = node.ty.is_number();
        let carries = node.op == Op::Phi && !body.problem.steps.contains_key(id);
        let is_call = node.op == Op::Other(Work::Call) || node.has_effects();
        (is_number || !carries) && !node.ty.is_vector() && !is_call
    };
    // A vector of states needs loads that the exit they decide might have prevented.
    let decides_exit = || systems.iter().any(|system| system.decides_exit);
    let is_allowed = body.problem.may_vectorize && body.reorders && body.serial.is_none();
    is_allowed && !decides_exit() && graph.order.iter().all(suits_lanes)
}
