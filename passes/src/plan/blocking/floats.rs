//! What keeps a blocked float recurrence about as accurate as the original.

use rustc_hash::FxHashMap;

use super::algebra::{Algebra, Matrix};
use super::program::{Program, Section};
use crate::plan::{Id, Op, Operator, Predicate, Refusal, Type};

/// For each variable, how many times more a lane may magnify a constant input than the loop does.
const MOST_MAGNIFIED: i64 = 8;

/// The conditions under which no float power overflows, and the highest is not subnormal.
pub fn in_range(
    program: &mut Program,
    algebra: Algebra,
    powers: &[Matrix],
) -> Result<Vec<Id>, Refusal> {
    let Some(kind) = algebra.ty.float_kind() else { return Ok(Vec::new()) };
    let (low, high) = (2f64.powi(1 - kind.max_exponent()), 2f64.powi(kind.max_exponent()));
    let [least, most] = [low, high].map(|bound| program.op(Op::float(bound), algebra.ty, &[]));
    let (mut tests, mut total) = (Vec::new(), None);
    for (exponent, power) in powers.iter().enumerate() {
        let is_highest = exponent == powers.len() - 1;
        for &entry in power.iter().flatten() {
            if program.section(entry) == Section::Constant {
                let size = program.estimate(entry, &mut FxHashMap::default()).abs();
                let may_be_tiny = !is_highest || program.is_number(entry, 0);
                if !(size <= high && (may_be_tiny || size >= low)) {
                    return Err(Refusal::PowersOutOfRange);
                }
                continue;
            }
            let entry = program.convert(entry, algebra.ty.element);
            let size = program.op(Op::Abs, algebra.ty, &[entry]);
            tests.extend(is_highest.then_some([size, least]));
            total =
                Some(total.map_or(size, |it| program.binary(Op::Join(Operator::Add), it, size)));
        }
    }
    tests.extend(total.map(|total| [most, total]));
    Ok(tests.into_iter().map(|test| is_at_least(program, test)).collect())
}

/// The condition under which a lane, which takes every `K`th input, does not pile up an offset that
/// the loop cancels as it goes, as in `s = x - s`. For up to two variables.
pub fn offsets_cancel(
    program: &mut Program,
    algebra: Algebra,
    powers: &[Matrix],
) -> Result<Option<Id>, Refusal> {
    let [matrix, .., power] = powers else { return Ok(None) };
    if !algebra.rounds() || matrix.len() > 2 {
        return Ok(None);
    }
    // A constant input is magnified by the inverse of `1 - A`, and in a lane of `1 - A^K`.
    let [own, lanes] = [matrix, power].map(|matrix| determinant_from_one(program, algebra, matrix));
    let margin = program.number(algebra.precise, MOST_MAGNIFIED.pow(matrix.len() as u32));
    let sizes = [program.binary(Op::Join(Operator::Mul), lanes, margin), own];
    if sizes.iter().all(|&id| program.section(id) == Section::Constant) {
        let [lanes, own] = sizes.map(|id| program.estimate(id, &mut FxHashMap::default()).abs());
        return if lanes >= own { Ok(None) } else { Err(Refusal::OffsetsPileUp) };
    }
    let sizes = sizes.map(|id| {
        let id = program.convert(id, algebra.ty.element);
        program.op(Op::Abs, algebra.ty, &[id])
    });
    Ok(Some(is_at_least(program, sizes)))
}

/// Of `1 - matrix`.
fn determinant_from_one(program: &mut Program, algebra: Algebra, matrix: &Matrix) -> Id {
    let one = program.number(algebra.precise, 1);
    let first = program.binary(Op::Sub, one, matrix[0][0]);
    let [upper, lower] = &matrix[..] else { return first };
    let second = program.binary(Op::Sub, one, lower[1]);
    let [along, across] = [(first, second), (upper[1], lower[0])]
        .map(|(a, b)| program.binary(Op::Join(Operator::Mul), a, b));
    program.binary(Op::Sub, along, across)
}

fn is_at_least(program: &mut Program, [larger, smaller]: [Id; 2]) -> Id {
    let holds = program.binary(Op::Compare(Predicate::AtLeast), larger, smaller);
    if program.ty(holds).is_vector() { program.op(Op::All, Type::BOOL, &[holds]) } else { holds }
}

/// Sums the terms whose coefficients are equal or opposite, so that they cancel as exactly as
/// they did before a factor was distributed over them.
pub fn gather(program: &mut Program, algebra: Algebra, terms: &[(Id, Id)]) -> Vec<(Id, Id)> {
    let mut groups: Vec<(Id, Vec<(Id, Id)>)> = Vec::new();
    for &(value, coefficient) in terms {
        let (size, sign) = split_sign(program, coefficient);
        let term = (value, program.number(algebra.precise, sign));
        match groups.iter_mut().find(|group| group.0 == size) {
            Some((_, members)) => members.push(term),
            None => groups.push((size, vec![term])),
        }
    }
    let sum = |(size, members): (Id, Vec<_>)| Some((algebra.combine(program, &members)?, size));
    groups.into_iter().filter_map(sum).collect()
}

/// A coefficient without its factors of -1, and their product.
fn split_sign(program: &mut Program, coefficient: Id) -> (Id, i64) {
    let node = program.graph[coefficient].clone();
    match (node.op, &node.operands[..], node.float_value()) {
        (_, _, Some(value)) => {
            (program.op(Op::float(value.abs()), node.ty, &[]), value.signum() as i64)
        }
        (Op::Join(Operator::Mul), &[a, b], _) if node.origin.is_none() => {
            let [a, b] = [a, b].map(|factor| split_sign(program, factor));
            (program.binary(node.op, a.0, b.0), a.1 * b.1)
        }
        _ => (coefficient, 1),
    }
}
