//! What operations compute, lane by lane. The checker runs old and new code by these rules.
//!
//! Integers are exact up to 128 bits, since a blocked loop relies on how they wrap. Pointers have
//! 32 bits, so that steps of any width add up alike. Floats come from the prime field, where the
//! regroupings that `reassoc` allows are exact and all else differs. What has no meaning there, or
//! none that is known, is a hash of its operands.

use smallvec::SmallVec;

use super::field::{self, hash};
use super::graph::{Graph, Id, Node};
use super::op::{Bits, Cast, Flags, Op, Operator, Predicate, Traits};
use super::ty::{Element, Type};

pub type Words = SmallVec<[u128; 1]>;

/// How one trial chooses unknown values.
#[derive(Clone, Copy)]
pub struct Dice {
    pub seed: u64,
    pub texture: Texture,
    /// An `or` of disjoint bits is both a sum and an `or`; a plan may rely on either.
    pub disjoint_adds: bool,
}

/// What the integers look like.
#[derive(Clone, Copy)]
pub enum Texture {
    Any,
    /// Mostly zeros, or mostly ones: a long `or`, `and` or product forgets other terms.
    Sparse,
    Dense,
    /// Mostly these, which the loop compares with: any other value would never be equal to them.
    Among([i64; 3]),
}

impl Dice {
    /// The lane of type `ty` that `key` stands for.
    pub fn draw(self, ty: Type, key: u64) -> u128 {
        let low = hash((self.seed, key));
        if ty.is_float() {
            return low.into();
        }
        let word = u128::from(low) | u128::from(low.rotate_left(17)) << 64;
        let rare = u128::from(low.is_multiple_of(4)) << (low / 4 % u64::from(bits(ty)));
        let word = match self.texture {
            Texture::Sparse if ty.is_int() => rare,
            Texture::Dense if ty.is_int() => !rare | 1,
            Texture::Among(values) if ty.is_int() => {
                values.get(low as usize % 4).map_or(word, |&it| it as u128)
            }
            _ => word,
        };
        wrap(ty, word)
    }

    /// The value of an input or a constant.
    pub fn given(self, id: Id, node: &Node) -> Words {
        let lanes = 0..node.ty.lane_count();
        match node.op {
            Op::Int(value) => lanes.map(|_| wrap(node.ty, value as u128)).collect(),
            Op::Float(bits) => Words::from_elem(field::of_float(bits).into(), lanes.len()),
            _ => lanes.map(|lane| self.draw(node.ty, hash((id, lane)))).collect(),
        }
    }

    /// The result of a pure operation. `origin` is the instruction that it is, or is a copy of.
    pub fn apply(
        self,
        graph: &Graph,
        node: &Node,
        origin: Option<Id>,
        operands: &[&Words],
    ) -> Words {
        let count = node.ty.lane_count() as usize;
        match (node.op, operands) {
            (Op::Splat, [value]) => return Words::from_elem(value[0], count),
            (Op::Vector, _) => return operands.iter().map(|lane| lane[0]).collect(),
            (Op::Extract(lane), [vector]) => return [vector[lane as usize]].into(),
            (Op::All, [truths]) => return [truths.iter().all(|&it| it == 1).into()].into(),
            (Op::Count, [truths]) => return [truths.iter().sum()].into(),
            (Op::Shuffle, [a, b, choices]) => {
                let choose = |&choice: &u128| {
                    let lane = a.get(choice as usize).or_else(|| b.get(choice as usize - a.len()));
                    lane.copied().unwrap_or_else(|| self.draw(node.ty, hash(a.as_slice())))
                };
                return choices.iter().map(choose).collect();
            }
            _ => {}
        }
        let is_on_pointer = matches!(node.op, Op::Address { .. } | Op::PointerBits);
        let is_lanewise =
            origin.is_none() || node.traits.contains(Traits::LANEWISE) || is_on_pointer;
        let is_exact = is_lanewise && !(origin.is_some() && is_strict(node));
        let from = node.operands.first().map_or(node.ty, |&id| graph[id].ty);
        let from_second = node.operands.get(1).map_or(from, |&id| graph[id].ty);
        let lane = |lane: usize| {
            let mut inputs = SmallVec::<[u128; 4]>::new();
            for operand in operands {
                match is_lanewise && operand.len() == count {
                    true => inputs.push(operand[lane]),
                    false => inputs.extend_from_slice(operand),
                }
            }
            let known = match node.op {
                _ if !is_exact => None,
                // Whether a power is in range cannot be asked of the field.
                Op::Compare(_) if from.is_float() => Some(1),
                Op::Select => Some(if inputs[0] == 1 { inputs[1] } else { inputs[2] }),
                op if node.ty.is_float() => float(op, &inputs).map(u128::from),
                _ => self.integer(node, [from, from_second], &inputs).map(|it| wrap(node.ty, it)),
            };
            let place = if is_lanewise { 0 } else { lane };
            known.unwrap_or_else(|| self.draw(node.ty, hash((origin, place, &inputs))))
        };
        (0..count).map(lane).collect()
    }

    fn integer(self, node: &Node, [from, second]: [Type; 2], inputs: &[u128]) -> Option<u128> {
        let adds = self.disjoint_adds && node.flags.contains(Flags::DISJOINT);
        Some(match (node.op, inputs) {
            (Op::Join(operator), &[a, b]) => match operator {
                Operator::Or if !adds => a | b,
                Operator::Add | Operator::Or => a.wrapping_add(b),
                Operator::Mul => a.wrapping_mul(b),
                Operator::And => a & b,
                Operator::Xor => a ^ b,
                Operator::UMin => a.min(b),
                Operator::UMax => a.max(b),
                Operator::SMin => signed(from, a).min(signed(from, b)) as u128,
                Operator::SMax => signed(from, a).max(signed(from, b)) as u128,
                _ => return None,
            },
            (Op::Sub, &[a, b]) => a.wrapping_sub(b),
            (Op::Neg, &[a]) => a.wrapping_neg(),
            (Op::ShiftLeft, &[a, b]) => a << (b % u128::from(bits(from))),
            (Op::ShiftRight { signed: true }, &[a, b]) => {
                (signed(from, a) >> (b % u128::from(bits(from)))) as u128
            }
            (Op::ShiftRight { signed: false }, &[a, b]) => a >> (b % u128::from(bits(from))),
            (Op::Abs, &[a, ..]) => signed(from, a).unsigned_abs(),
            (Op::Bits(op), _) => on_bits(op, bits(from), inputs),
            (Op::Saturate { subtracts, signed }, &[a, b]) => {
                saturate(from, subtracts, signed, [a, b])
            }
            (Op::Address { offset }, &[pointer, ..]) => pointer.wrapping_add(offset? as u128),
            (Op::Divide { signed: false, remainder }, &[a, b]) => {
                if remainder {
                    a.checked_rem(b)?
                } else {
                    a.checked_div(b)?
                }
            }
            (Op::Divide { signed: true, remainder }, &[a, b]) => {
                let (a, b) = (signed(from, a), signed(from, b));
                (if remainder { a.checked_rem(b)? } else { a.checked_div(b)? }) as u128
            }
            (Op::Offset, &[pointer, bytes]) => pointer.wrapping_add(signed(second, bytes) as u128),
            (Op::Cast(Cast::SignExtend), &[a]) => signed(from, a) as u128,
            (Op::Cast(_) | Op::PointerBits | Op::Freeze | Op::Pin, &[a]) => a,
            (Op::Compare(predicate), &[a, b]) => compare(predicate, from, [a, b]).into(),
            _ => return None,
        })
    }
}

/// Whether an operation must be done exactly as it is written. This repeats [`Node::may_regroup`],
/// so that the checker does not take the planner's word for it.
pub fn is_strict(node: &Node) -> bool {
    let needed = match node.op {
        Op::Join(Operator::Add) | Op::Sub | Op::MulAdd => Flags::NO_SIGNED_ZEROS,
        Op::Join(Operator::MinNum | Operator::MaxNum) => Flags::NO_SIGNED_ZEROS | Flags::NO_NANS,
        Op::Divide { .. } => Flags::RECIPROCAL,
        Op::Join(_) => Flags::empty(),
        _ => return false,
    };
    node.ty.is_float() && !node.flags.contains(needed | Flags::REASSOC)
}

pub fn compare(predicate: Predicate, ty: Type, [a, b]: [u128; 2]) -> bool {
    match predicate {
        Predicate::Equal => a == b,
        Predicate::NotEqual => a != b,
        Predicate::Order(test) if a == b => test.or_equal,
        Predicate::Order(test) if test.signed => (signed(ty, a) < signed(ty, b)) == test.less,
        Predicate::Order(test) => (a < b) == test.less,
    }
}

fn on_bits(op: Bits, width: u32, inputs: &[u128]) -> u128 {
    let (word, unused) = (inputs[0], u128::BITS - width);
    let amount = || (inputs[2] % u128::from(width)) as u32;
    let funnel = |left: u32| word.unbounded_shl(left) | inputs[1].unbounded_shr(width - left);
    match op {
        Bits::FunnelLeft => funnel(amount()),
        Bits::FunnelRight => funnel(width - amount()),
        Bits::SwapBytes => word.swap_bytes() >> unused,
        Bits::Reverse => word.reverse_bits() >> unused,
        Bits::CountOnes => word.count_ones().into(),
        Bits::CountLeadingZeros => (word.leading_zeros() - unused).into(),
        Bits::CountTrailingZeros => word.trailing_zeros().min(width).into(),
    }
}

/// At the top of a word, the operands saturate where the word does.
fn saturate(ty: Type, subtracts: bool, is_signed: bool, operands: [u128; 2]) -> u128 {
    let unused = u128::BITS - bits(ty);
    let [a, b] = operands.map(|it| it << unused);
    let top = match (subtracts, is_signed) {
        (false, false) => a.saturating_add(b),
        (true, false) => a.saturating_sub(b),
        (false, true) => (a as i128).saturating_add(b as i128) as u128,
        (true, true) => (a as i128).saturating_sub(b as i128) as u128,
    };
    top >> unused
}

fn float(op: Op, inputs: &[u128]) -> Option<u64> {
    let inputs: SmallVec<[u64; 4]> = inputs.iter().map(|&it| it as u64).collect();
    Some(match (op, &inputs[..]) {
        (Op::Join(Operator::Add), &[a, b]) => field::add(a, b),
        (Op::Join(Operator::Mul), &[a, b]) => field::multiply(a, b),
        (Op::Join(Operator::MinNum | Operator::Minimum), &[a, b]) => a.min(b),
        (Op::Join(Operator::MaxNum | Operator::Maximum), &[a, b]) => a.max(b),
        (Op::Sub, &[a, b]) => field::add(a, field::negate(b)),
        (Op::Neg, &[a]) => field::negate(a),
        (Op::MulAdd, &[a, b, addend]) => field::add(field::multiply(a, b), addend),
        (Op::QUOTIENT, &[a, b]) => field::multiply(a, field::power(b, -1)),
        (Op::Cast(Cast::Float) | Op::Freeze | Op::Pin, &[a]) => a,
        _ => return None,
    })
}

fn bits(ty: Type) -> u32 {
    if ty.element == Element::Pointer { 32 } else { ty.bits().min(u128::BITS) }
}

/// The low bits of `word` that an integer or a pointer of this type keeps.
pub fn wrap(ty: Type, word: u128) -> u128 {
    word & u128::MAX >> (u128::BITS - bits(ty))
}

pub fn signed(ty: Type, word: u128) -> i128 {
    let unused = u128::BITS - bits(ty);
    (word << unused) as i128 >> unused
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operations_on_bytes_agree_with_rust() {
        let byte = Type::int(8);
        for (a, b) in (0..=u8::MAX).flat_map(|a| (0..=u8::MAX).map(move |b| (a, b))) {
            let bits = |op| wrap(byte, on_bits(op, 8, &[a, a, b].map(u128::from))) as u8;
            assert_eq!(bits(Bits::FunnelLeft), a.rotate_left(b.into()));
            assert_eq!(bits(Bits::FunnelRight), a.rotate_right(b.into()));
            assert_eq!(bits(Bits::Reverse), a.reverse_bits());
            assert_eq!(u32::from(bits(Bits::CountLeadingZeros)), a.leading_zeros());
            assert_eq!(u32::from(bits(Bits::CountTrailingZeros)), a.trailing_zeros());
            let stop = |subtracts, signed| saturate(byte, subtracts, signed, [a.into(), b.into()]);
            assert_eq!(stop(false, false) as u8, a.saturating_add(b));
            assert_eq!(stop(true, false) as u8, a.saturating_sub(b));
            assert_eq!(stop(false, true) as i8, (a as i8).saturating_add(b as i8));
            assert_eq!(stop(true, true) as i8, (a as i8).saturating_sub(b as i8));
        }
    }
}
