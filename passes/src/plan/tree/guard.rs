//! Finds the condition under which a float tree is as good as its chain. `0 * x^8` in a polynomial
//! must not become `0 * inf`, nor must `0 * big * big` in a product.

use super::chain::Tree;
use super::polynomial::Power;
use super::shaper::{Shaper, Timed};
use crate::plan::{Element, Flags, Graph, Id, Op, Operator};

/// More bits than any supported format keeps: a term this much smaller than another is lost.
const NEGLIGIBLE_BITS: f64 = 64.0;

/// One term this much larger than each other outweighs them all, even at the highest degree.
const ROOM_BITS: f64 = 6.0;

/// How many times the result a polynomial's terms may add up to, at about a unit of error each.
const WORST_CONDITION: f64 = 4.0;

/// The variable is a constant, and its power is out of range.
pub struct OutOfRange;

/// The condition under which the shape that computes `result` may be used; none if that is always.
pub fn condition(
    shaper: &mut Shaper,
    result: Timed,
    power: Option<Power>,
) -> Result<Option<Id>, OutOfRange> {
    let tree = shaper.tree;
    let Some(kind) = tree.ty.float_kind() else { return Ok(None) };
    let mut tests = Vec::new();
    if tree.operator == Operator::Mul {
        tests.extend(products_are_normal(shaper, result, kind.max_exponent()));
    }
    if let Some(power) = power {
        let is_harmless = is_harmless(shaper.graph, tree, power.exponent, kind.max_exponent());
        if !is_harmless {
            tests.extend(power_is_normal(shaper, &power, kind.max_exponent())?);
        }
        tests.extend(power.magnitude.map(|terms| does_not_cancel(shaper, result, terms)));
        // A half may overflow where no step of Horner's rule does, or two may meet in a NaN.
        if !is_harmless || !tree.flags.contains(Flags::NO_INFINITIES) {
            tests.push(test(shaper, Op::IsFinite, &[result]));
        }
    }
    let both = |a, b| test(shaper, Op::Join(Operator::And), &[a, b]);
    let Some(mut safe) = tests.into_iter().reduce(both) else { return Ok(None) };
    let truth = tree.ty.of(Element::Int(1)).scalar();
    if tree.ty.is_vector() {
        safe = shaper.push_typed(Op::All, truth, &[safe]);
    }
    // The old code did not branch on its operands, which may be poison.
    Ok(Some(shaper.push_typed(Op::Freeze, truth, &[safe]).id))
}

/// The tests that no partial product is subnormal, and that the whole is finite. An infinite part
/// would make it infinite or NaN.
fn products_are_normal(shaper: &mut Shaper, result: Timed, max_exponent: i32) -> Vec<Timed> {
    let is_part = |&id: &Id| id != result.id && shaper.graph[id].op == Op::Join(Operator::Mul);
    let parts: Vec<Id> = shaper.operations().filter(is_part).collect();
    let least = shaper.constant(Op::float(2f64.powi(1 - max_exponent)));
    let mut tests = vec![test(shaper, Op::IsFinite, &[result])];
    for id in parts {
        let size = shaper.magnitude(Timed { id, ..result });
        tests.push(test(shaper, Op::AT_LEAST, &[size, least]));
    }
    tests
}

/// The test that the result is not much smaller than its `terms`. Near a root it is, and there
/// Horner's rule may be exact.
fn does_not_cancel(shaper: &mut Shaper, result: Timed, terms: Timed) -> Timed {
    let share = shaper.constant(Op::float(1.0 / WORST_CONDITION));
    let least = shaper.push_typed(Op::Join(Operator::Mul), shaper.tree.ty, &[terms, share]);
    let size = shaper.magnitude(result);
    test(shaper, Op::AT_LEAST, &[size, least])
}

/// The test that the power is zero or normal, unless its base is a constant.
fn power_is_normal(
    shaper: &mut Shaper,
    &Power { base, exponent, .. }: &Power,
    max_exponent: i32,
) -> Result<Option<Timed>, OutOfRange> {
    let reach = reach(exponent, max_exponent);
    let (low, high) = (2f64.powi(-reach), 2f64.powi(reach));
    if let Some(value) = shaper.graph[shaper.graph[base.id].operands[0]].float_value() {
        return if (low..=high).contains(&value.abs()) { Ok(None) } else { Err(OutOfRange) };
    }
    let [zero, low, high] = [0.0, low, high].map(|value| shaper.constant(Op::float(value)));
    let size = shaper.magnitude(base);
    let not_tiny = test(shaper, Op::AT_LEAST, &[size, low]);
    let is_zero = test(shaper, Op::EQUAL, &[size, zero]);
    let not_huge = test(shaper, Op::AT_LEAST, &[high, size]);
    let no_underflow = test(shaper, Op::Join(Operator::Or), &[not_tiny, is_zero]);
    Ok(Some(test(shaper, Op::Join(Operator::And), &[no_underflow, not_huge])))
}

/// The power is normal while the variable's magnitude is within 2^-reach and 2^reach.
fn reach(exponent: usize, max_exponent: i32) -> i32 {
    (max_exponent - 1) / exponent as i32
}

/// Adds an operation whose result is true or false in each of the tree's lanes.
fn test(shaper: &mut Shaper, op: Op, operands: &[Timed]) -> Timed {
    shaper.push_typed(op, shaper.tree.ty.of(Element::Int(1)), operands)
}

/// Whether constant coefficients show that no part leaves the range unless the whole does too, or
/// the part does not matter.
fn is_harmless(graph: &Graph, tree: &Tree, exponent: usize, max_exponent: i32) -> bool {
    let (reach, max_exponent) = (f64::from(reach(exponent, max_exponent)), f64::from(max_exponent));
    // The binary logarithms of the coefficients from the first power up.
    let sizes = tree.levels[1..].iter().map(|terms| match terms[..] {
        [] => Some(f64::NEG_INFINITY),
        [term] if term.times.is_none() => Some(graph[term.value].float_value()?.abs().log2()),
        _ => None,
    });
    let Some(sizes) = sizes.collect::<Option<Vec<f64>>>() else { return false };
    let terms_at = |x: f64| sizes.iter().zip(1..).map(move |(size, n)| size + x * f64::from(n));
    let largest = |terms: &[f64]| terms.iter().copied().fold(f64::NEG_INFINITY, f64::max);

    // Where the power or a term before the last step nears overflow, the leading term outweighs
    // the rest, and overflows in any shape.
    let nears_overflow = |(size, n): (&f64, i32)| (max_exponent - ROOM_BITS - size) / f64::from(n);
    let first = sizes.iter().zip(0..).map(nears_overflow).fold(reach, f64::min);
    let above: Vec<f64> = terms_at(first).collect();
    let (leading, rest) = above.split_last().expect("a polynomial has a degree");
    let overflows = tree.ty.bits() <= 64 && *leading > largest(rest).max(max_exponent) + ROOM_BITS;
    // Below it, the terms that need the power vanish beside a lower one.
    let below: Vec<f64> = terms_at(-reach).collect();
    let (lower, needing) = below.split_at(exponent - 1);
    overflows && largest(needing) < largest(lower) - NEGLIGIBLE_BITS.min(tree.ty.bits().into())
}
