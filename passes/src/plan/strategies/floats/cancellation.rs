//! Watches a slow recurrence of one variable for inputs that cancel.
//!
//! Each block rounds sums that are about as large as its inputs. On a periodic input every block
//! rounds alike, and those errors add up for as long as the multiplier remembers them, where the
//! original's may cancel. So the same recurrence is run on the inputs' magnitudes, and must not
//! get far above the state. A state that swings through zero fails at once.

use crate::plan::algebras::algebra::{Algebra, Matrix};
use crate::plan::algebras::floats::format::format;
use crate::plan::algebras::system::System;
use crate::plan::strategies::block::Block;
use crate::plan::{Cast, Flags, Id, Op, Operator, Program};

/// A multiplier that remembers this many iterations may have any inputs. This limit and the next
/// were set by the errors that `tests/accuracy` measures.
const SHORT_MEMORY: f64 = 16.0;
/// How many times the state the magnitudes may add up to.
const WORST_CONDITION: f64 = 2.0;

/// Smaller blocks were measured not to repay the watch, whatever the cost model says.
pub const LEAST_ITERATIONS: u32 = 32;

/// Whether the system has one variable, no wider format, and inputs that may have either sign.
/// Several variables have been shown to forget quickly.
pub fn is_possible(program: &Program, system: &System) -> bool {
    let is_square = |&(value, coefficient): &(Id, Id)| {
        let node = &program.graph[value];
        let is_square = node.op == Op::Join(Operator::Mul) && node.operands[0] == node.operands[1];
        (is_square || node.op == Op::Abs) && program.is_number(coefficient, 1)
    };
    let is_narrow = format(system) == system.algebra.ty;
    system.phis.len() == 1
        && is_narrow
        && !(system.is_identity && system.inputs[0].iter().all(is_square))
}

/// Whether the inputs so far have cancelled little enough, lane by lane. `inputs` are the block's,
/// by part or by pair of parts, and `next` is the state after them.
pub fn is_mild(
    block: &mut Block,
    algebra: Algebra,
    powers: &[Matrix],
    inputs: &[Id],
    next: Id,
) -> Id {
    let parts = block.parts();
    let program = &mut block.template.program;
    let [multiplier, fading] = [0, powers.len() - 1].map(|place| {
        let power = program.convert(powers[place][0][0], algebra.ty.element);
        magnitude(program, power)
    });
    // What is never forgotten must all be seen. Otherwise two parts stand for the rest, at an odd
    // distance so that they are not both at a tone's zeros.
    let forgets = program.estimate(multiplier) != Some(1.0);
    let sample = match inputs {
        [first, _, _, ..] if forgets => &[*first, inputs[(inputs.len() / 2) | 1]],
        _ => inputs,
    };
    let sizes: Vec<Id> = sample.iter().map(|&input| magnitude(program, input)).collect();
    let add = |a, b| program.binary(Op::Join(Operator::Add), a, b);
    let size = sizes.into_iter().reduce(add).expect("a block has a part");
    let zero = program.number(program.ty(next), 0);
    let weight = program.phi(zero);
    let next_weight = algebra.apply(program, &vec![vec![fading]], &[weight], &[size])[0];
    program.feed(&[weight], [next_weight]);

    // A block's total has about `1 / (1 - multiplier + 1 / iterations)` inputs' worth.
    let seen = f64::from(parts) * sample.len() as f64 / inputs.len() as f64;
    let share = WORST_CONDITION * seen;
    let [slope, most] = [-share, share * (1.0 + 1.0 / f64::from(block.iterations))]
        .map(|value| program.op(Op::float(value), algebra.ty, &[]));
    let share = algebra.apply(program, &vec![vec![slope]], &[multiplier], &[most])[0];
    let slack = forgets.then(|| slack(program, algebra, multiplier));
    let slack = Vec::from_iter(slack.map(|slack| program.splat(slack, block.width)));
    let state = magnitude(program, next);
    let allowed = algebra.apply(program, &vec![vec![share]], &[state], &slack)[0];
    program.binary(Op::AT_LEAST, allowed, next_weight)
}

/// What is allowed besides: anything if the memory is short, and otherwise just less than nothing,
/// so that the original finishes a decay that blocks would leave stuck.
fn slack(program: &mut Program, algebra: Algebra, multiplier: Id) -> Id {
    let highest = algebra.ty.float_kind().expect("it is a float").max_exponent();
    // Below the third of these, a state's change may be subnormal, and flushed to zero.
    let [limit, huge, tiny] =
        [1.0 - 1.0 / SHORT_MEMORY, 2f64.powi(highest), -2f64.powi(-highest * 3 / 4)]
            .map(|value| program.op(Op::float(value), algebra.ty, &[]));
    let is_short = program.binary(Op::AT_LEAST, limit, multiplier);
    let is_short = program.op(Op::Cast(Cast::ToFloat), algebra.ty, &[is_short]);
    algebra.apply(program, &vec![vec![huge]], &[is_short], &[tiny])[0]
}

fn magnitude(program: &mut Program, value: Id) -> Id {
    program.flagged(Op::Abs, &[value], Flags::empty())
}
