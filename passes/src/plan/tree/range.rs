//! Keeps the powers of a float polynomial's variable from overflowing or going subnormal where
//! Horner's rule never would: `0 * x^8` must not become `0 * inf`.

use super::Tree;
use super::polynomial::Power;
use super::shape::Shaper;
use crate::plan::{Element, Graph, Id, Op, Operator, Predicate};

/// More bits than any supported format keeps: a term this much smaller than another is lost.
const NEGLIGIBLE_BITS: f64 = 64.0;

/// The variable is a constant, and its power is out of range.
pub struct OutOfRange;

/// The condition under which the shape may be used; none if that is always.
pub fn guard(shaper: &mut Shaper, power: Option<Power>) -> Result<Option<Id>, OutOfRange> {
    let tree = shaper.tree;
    let (Some(Power { base, exponent }), Some(kind)) = (power, tree.ty.float_kind()) else {
        return Ok(None);
    };
    // The power is normal while the variable's magnitude is within 2^-reach and 2^reach.
    let reach = (kind.max_exponent() - 1) / exponent as i32;
    let (low, high) = (2f64.powi(-reach), 2f64.powi(reach));
    if let Some(value) = shaper.graph[shaper.graph[base.id].operands[0]].float_value() {
        return if (low..=high).contains(&value.abs()) { Ok(None) } else { Err(OutOfRange) };
    }
    if is_harmless(shaper.graph, tree, exponent, reach.into(), kind.max_exponent().into()) {
        return Ok(None);
    }

    let [zero, low, high] = [0.0, low, high].map(|value| shaper.constant(Op::float(value)));
    let size = shaper.push_typed(Op::Abs, tree.ty, &[base]);
    let truth = tree.ty.of(Element::Int(1));
    let mut test = |op, operands: [_; 2]| shaper.push_typed(op, truth, &operands);
    let not_tiny = test(Op::Compare(Predicate::AtLeast), [size, low]);
    let is_zero = test(Op::Compare(Predicate::Equal), [size, zero]);
    let not_huge = test(Op::Compare(Predicate::AtLeast), [high, size]);
    let no_underflow = test(Op::Join(Operator::Or), [not_tiny, is_zero]);
    let mut safe = test(Op::Join(Operator::And), [no_underflow, not_huge]);
    if tree.ty.is_vector() {
        safe = shaper.push_typed(Op::All, truth.scalar(), &[safe]);
    }
    Ok(Some(safe.id))
}

/// Whether constant coefficients make the result the same outside the range as inside it.
fn is_harmless(graph: &Graph, tree: &Tree, exponent: usize, reach: f64, max_exponent: f64) -> bool {
    // The binary logarithms of the coefficients from the first power up.
    let sizes = tree.levels[1..].iter().map(|terms| match terms[..] {
        [] => Some(f64::NEG_INFINITY),
        [term] if term.times.is_none() => Some(graph[term.value].float_value()?.abs().log2()),
        _ => None,
    });
    let Some(sizes) = sizes.collect::<Option<Vec<f64>>>() else { return false };
    let terms_at = |x: f64| sizes.iter().zip(1..).map(move |(size, n)| size + x * f64::from(n));
    let largest = |terms: &[f64]| terms.iter().copied().fold(f64::NEG_INFINITY, f64::max);

    // Above the range the leading term outweighs the rest, and overflows in any shape.
    let above: Vec<f64> = terms_at(reach).collect();
    let (leading, rest) = above.split_last().expect("a polynomial has a degree");
    let overflows = tree.ty.bits() <= 64 && *leading > largest(rest).max(max_exponent) + 6.0;
    // Below it, the terms that need the power vanish beside a lower one.
    let below: Vec<f64> = terms_at(-reach).collect();
    let (lower, needing) = below.split_at(exponent - 1);
    overflows && largest(needing) < largest(lower) - NEGLIGIBLE_BITS.min(tree.ty.bits().into())
}
