//! Computes what an iteration adds to a float state, with no more error than the original has.

use crate::plan::algebras::algebra::Algebra;
use crate::plan::{Id, Node, Op, Operator, Program};

/// One row of `b`, in the algebra's type.
pub fn row(program: &mut Program, algebra: Algebra, terms: &[(Id, Id)]) -> Id {
    let mut terms = algebra.invariants_first(program, terms);
    // Floats that the state's format cannot hold may cancel, or have tiny coefficients.
    let types = terms.iter().map(|term| program.ty(term.0)).chain([algebra.ty]);
    let algebra_ty = algebra.ty;
    let algebra = Algebra { ty: types.max_by_key(|ty| ty.bits()).unwrap_or(algebra.ty), ..algebra };
    terms.iter_mut().for_each(|term| term.0 = widen(program, algebra, term.0));
    let terms = gather(program, algebra, &terms);
    let total = algebra.combine(program, &terms).unwrap_or_else(|| program.number(algebra.ty, 0));
    program.convert(total, algebra_ty.element)
}

/// `value` in the algebra's type. Arithmetic that serves only it is done in that type too, since
/// feedback would magnify its rounding.
fn widen(program: &mut Program, algebra: Algebra, value: Id) -> Id {
    let node = program.graph[value].clone();
    let is_arithmetic = matches!(node.operator(), Some(Operator::Add | Operator::Mul));
    // The program would fold a product with zero, which may be NaN.
    let has_zero = node.operands.iter().any(|&it| program.is_number(it, 0));
    let may_redo = is_arithmetic && node.may_regroup() && node.has_one_use() && !has_zero;
    if node.ty == algebra.ty || !may_redo {
        return program.convert(value, algebra.ty.element);
    }
    let operands: Vec<Id> = node.operands.iter().map(|&it| widen(program, algebra, it)).collect();
    program.push(Node::new(node.op, algebra.ty, &operands).with_flags(algebra.flags()))
}

/// Sums the terms whose coefficients are equal or opposite, so that they cancel as exactly as
/// they did before a factor was distributed over them.
fn gather(program: &mut Program, algebra: Algebra, terms: &[(Id, Id)]) -> Vec<(Id, Id)> {
    let mut groups: Vec<(Id, Vec<(Id, Id)>)> = Vec::new();
    for &(value, coefficient) in terms {
        let (size, sign) = split_sign(program, coefficient);
        let term = (value, program.number(algebra.precise(), sign));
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
