//! What the operations of a loop compute, lane by lane.
//!
//! Integers are exact up to 128 bits, since a blocked loop relies on how they wrap. Pointers have
//! 32 bits, so that steps of any width add up alike.

use smallvec::SmallVec;

use super::field::{self, hash};
use super::is_strict;
use crate::plan::{Cast, Element, Flags, Graph, Id, Node, Op, Operator, Predicate, Traits, Type};

pub type Lanes = SmallVec<[u128; 1]>;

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
            _ => word,
        };
        wrap(ty, word)
    }

    /// The value of an input or a constant.
    pub fn given(self, id: Id, node: &Node) -> Lanes {
        let lanes = 0..node.ty.lane_count();
        match node.op {
            Op::Int(value) => lanes.map(|_| wrap(node.ty, value as u128)).collect(),
            Op::Float(bits) => Lanes::from_elem(field::of_float(bits).into(), lanes.len()),
            _ => lanes.map(|lane| self.draw(node.ty, hash((id, lane)))).collect(),
        }
    }

    /// The result of a pure operation. `origin` is the instruction that it is, or is a copy of.
    pub fn apply(
        self,
        graph: &Graph,
        node: &Node,
        origin: Option<Id>,
        operands: &[&Lanes],
    ) -> Lanes {
        let count = node.ty.lane_count() as usize;
        match (node.op, operands) {
            (Op::Splat, [value]) => return Lanes::from_elem(value[0], count),
            (Op::Vector, _) => return operands.iter().map(|lane| lane[0]).collect(),
            (Op::Extract(lane), [vector]) => return [vector[lane as usize]].into(),
            (Op::All, [truths]) => return [truths.iter().all(|&it| it == 1).into()].into(),
            (Op::Shuffle, [a, b, choices]) => {
                let choose = |&choice: &u128| {
                    let lane = a.get(choice as usize).or_else(|| b.get(choice as usize - a.len()));
                    lane.copied().unwrap_or_else(|| self.draw(node.ty, hash(a.as_slice())))
                };
                return choices.iter().map(choose).collect();
            }
            _ => {}
        }
        let is_lanewise = origin.is_none() || node.traits.contains(Traits::LANEWISE);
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
            (Op::Cast(_) | Op::Freeze | Op::Pin, &[a]) => a,
            (Op::Compare(Predicate::Equal), &[a, b]) => (a == b).into(),
            (Op::Compare(Predicate::AtLeast), &[a, b]) => (a >= b).into(),
            _ => return None,
        })
    }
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
