//! Tests that a system's feedback cannot magnify the rounding of blocks past the original's error.
//!
//! The original may happen to be exact, as at a fixed point, so blocks must be accurate by
//! themselves. That rules out all growth, and without a wider format also all but brief ringing.

use super::format::format;
use crate::plan::algebras::algebra::Matrix;
use crate::plan::algebras::system::System;
use crate::plan::assumptions::guard::Assumption;
use crate::plan::{Id, Op, Operator, Program, Refusal, Type};

/// Brief ringing shrinks any state to half within this many iterations, and the sizes of the
/// matrix's powers of two until then come to at most the second number. Blocks then err by a few
/// units in the last place, as `tests/accuracy` measures.
const HALF_LIFE: u32 = 8;
const MOST_RINGING: f64 = 8.0;

/// Two floats, of which the first must be at least the second.
type Test = [Id; 2];

/// The conditions under which blocks are accurate. `powers` ends with that of a whole block.
pub fn assumptions(
    program: &mut Program,
    system: &System,
    powers: &[Matrix],
) -> Result<Vec<Assumption>, Refusal> {
    if system.is_identity {
        return Ok(Vec::new());
    }
    let (matrix, ty) = (&system.matrix, format(system));
    // A subnormal power would be slow, or flushed to zero.
    let least = 2f64.powi(1 - ty.float_kind().expect("it is a float").max_exponent());
    let least = program.op(Op::float(least), ty, &[]);
    let mut tests = vec![[size(program, &powers[powers.len() - 1..], ty), least]];
    match matrix.len() {
        1 => tests.push([program.number(ty, 1), size(program, &powers[..1], ty)]),
        2 => {
            let determinant = determinant(program, matrix);
            // An oscillator's is one whatever its pitch, so its errors never fade.
            if program.estimate(determinant).is_some_and(|it| it.abs() >= 1.0) {
                return Err(Refusal::Feedback);
            }
            tests.extend(match ty == system.algebra.ty {
                true => rings_briefly(program, system, ty),
                false => is_stable(program, matrix, determinant),
            });
        }
        // So few such filters ring briefly that a test at run time would only cost.
        _ if matrix.iter().flatten().any(|&it| program.estimate(it).is_none()) => {
            return Err(Refusal::Feedback);
        }
        _ => tests.extend(rings_briefly(program, system, ty)),
    }
    let mut conditions = Vec::new();
    for [larger, smaller] in tests {
        match program.estimate(larger).zip(program.estimate(smaller)) {
            Some((larger, smaller)) if larger >= smaller => {}
            Some(_) => return Err(Refusal::Feedback),
            None => {
                let holds = program.binary(Op::AT_LEAST, larger, smaller);
                conditions.push(Assumption::Holds(program.in_all_lanes(holds)));
            }
        }
    }
    Ok(conditions)
}

fn rings_briefly(program: &mut Program, system: &System, ty: Type) -> [Test; 2] {
    let powers = system.algebra.powers(program, &system.matrix, HALF_LIFE);
    let [half, most] = [0.5, MOST_RINGING].map(|value| program.op(Op::float(value), ty, &[]));
    [[half, size(program, &powers[powers.len() - 1..], ty)], [most, size(program, &powers, ty)]]
}

/// Jury's test that neither pole of two variables lies outside the unit circle.
fn is_stable(program: &mut Program, matrix: &Matrix, determinant: Id) -> [Test; 2] {
    let ty = program.ty(determinant);
    let one = program.number(ty, 1);
    let trace = program.binary(Op::Join(Operator::Add), matrix[0][0], matrix[1][1]);
    let most = program.binary(Op::Join(Operator::Add), one, determinant);
    [[one, determinant], [most, program.op(Op::Abs, ty, &[trace])]]
}

/// The determinant of a matrix of two variables.
fn determinant(program: &mut Program, matrix: &Matrix) -> Id {
    let [along, across] = [(matrix[0][0], matrix[1][1]), (matrix[0][1], matrix[1][0])]
        .map(|(a, b)| program.binary(Op::Join(Operator::Mul), a, b));
    program.binary(Op::Sub, along, across)
}

/// The sum of the magnitudes of all entries, which bounds what each matrix does to any state.
fn size(program: &mut Program, matrices: &[Matrix], ty: Type) -> Id {
    let mut total = program.number(ty, 0);
    for &entry in matrices.iter().flatten().flatten() {
        let entry = program.convert(entry, ty.element);
        let magnitude = program.op(Op::Abs, ty, &[entry]);
        total = program.binary(Op::Join(Operator::Add), total, magnitude);
    }
    total
}
