//! The ways to lay out a block.

use super::body::Body;
use super::cascade::Cascade;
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
    let bits = systems.iter().map(|system| system.algebra.ty.bits()).max().unwrap_or(64);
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
    // A block of leaps is the same few operations whatever its size.
    let has_work = body.program.graph.has(Op::Store)
        || !body.problem.exits.is_empty()
        || body.serial.is_some();
    let leaps = !has_work && systems.iter().all(|it| it.mode == Mode::Leap);
    let most_parts = if leaps { MOST_PARTS * MOST_PARTS } else { MOST_PARTS };
    layouts.into_iter().flat_map(move |(width, cascades, elements)| {
        let sizes = (0..10).map(|exponent| 1 << exponent).filter(move |iterations| {
            let lanes = iterations * elements;
            lanes > 1 && lanes % width == 0 && lanes / width <= most_parts
        });
        sizes.map(move |iterations| Shape { iterations, width, cascades })
    })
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
