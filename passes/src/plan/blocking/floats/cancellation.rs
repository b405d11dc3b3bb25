//! Watches a slow recurrence of one variable for inputs that cancel.
//!
//! Each block rounds sums that are about as large as its inputs. On a periodic input every block
//! rounds alike, and those errors add up for as long as the multiplier remembers them, also from
//! one call to the next. So the longer it remembers, the further above its inputs the state
//! must stay. A state that swings through zero fails at once.

use crate::plan::blocking::algebra::Algebra;
use crate::plan::blocking::program::Program;
use crate::plan::blocking::system::System;
use crate::plan::{Flags, Id, Op, Operator, Predicate};

/// A multiplier that remembers this many iterations may have any inputs. This limit and the next
/// were set by the errors that `tests/accuracy` measures.
const SHORT_MEMORY: f64 = 16.0;
/// Even the slowest may have inputs of this share of its state.
const SMALL_SHARE: f64 = 1.0 / 16.0;

/// The fewest iterations in which inputs of one sign take a sum that far above them.
pub const LEAST_ITERATIONS: u32 = (2.0 / SMALL_SHARE) as u32;

/// Whether the system has one variable, no wider format, and inputs that may have either sign.
/// Several variables have been shown to forget quickly.
pub fn is_possible(program: &Program, system: &System) -> bool {
    let is_square = |&(value, coefficient): &(Id, Id)| {
        let node = &program.graph[value];
        let is_square = node.op == Op::Join(Operator::Mul) && node.operands[0] == node.operands[1];
        (is_square || node.op == Op::Abs) && program.is_number(coefficient, 1)
    };
    let is_narrow = super::format(system) == system.algebra.ty;
    system.phis.len() == 1
        && is_narrow
        && !(system.is_identity && system.inputs[0].iter().all(is_square))
}

/// Whether a block's inputs are small enough, lane by lane. `sample` is some of them, which stand
/// for all, and `next` is the state after them.
pub fn is_mild(
    program: &mut Program,
    algebra: Algebra,
    multiplier: Id,
    sample: [Id; 2],
    next: Id,
) -> Id {
    let size = |program: &mut Program, id| program.flagged(Op::Abs, &[id], Flags::empty());
    let add = |program: &mut Program, a, b| program.binary(Op::Join(Operator::Add), a, b);
    // For both inputs, the share is `SHORT_MEMORY * (1 - |multiplier|) + 2 * SMALL_SHARE`.
    let [slope, most] = [-SHORT_MEMORY, SHORT_MEMORY + 2.0 * SMALL_SHARE]
        .map(|value| program.op(Op::float(value), algebra.ty, &[]));
    let multiplier = program.convert(multiplier, algebra.ty.element);
    let multiplier = size(program, multiplier);
    let share = algebra.apply(program, &vec![vec![slope]], &[multiplier], &[most])[0];

    let [first, second] = sample.map(|input| size(program, input));
    let input = add(program, first, second);
    // With a share of one or more, this passes whatever the state is.
    let state = size(program, next);
    let scale = add(program, state, input);
    let allowed = algebra.apply(program, &vec![vec![share]], &[scale], &[])[0];
    program.binary(Op::Compare(Predicate::AtLeast), allowed, input)
}
