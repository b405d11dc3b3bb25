//! Reads an address in a nest as a base, and a step for each loop.

use smallvec::SmallVec;

use crate::plan::problem::trace::Trace;
use crate::plan::{Cast, Element, Id, Op, Operator, Type};

/// Steps, offsets and counts below this multiply and add up without wrapping.
pub const SMALL: i64 = 1 << 30;

/// `base + offset`, plus each counter times its step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Affine {
    /// It is known before any inner loop, but may differ by lane, as a row pointer does.
    pub base: Id,
    pub offset: i64,
    /// By ascending counter. A step is the same throughout the nest.
    pub steps: SmallVec<[(Id, Id); 3]>,
    /// What must hold for this to be the value.
    pub ranges: Vec<Range>,
}

/// The assumption that a narrow integer does not wrap, so that it steps as a wide one would.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    pub value: Affine,
    pub bits: u32,
    pub signed: bool,
}

impl Affine {
    /// None if it has no such form. Pointers and 64-bit integers get 64-bit steps.
    pub fn of(trace: &mut Trace, id: Id) -> Option<Self> {
        let is_small = |value: i64| (-SMALL..SMALL).contains(&value);
        let found = read(trace, id).filter(|it| is_small(it.offset))?;
        let steps = found.steps.iter().filter_map(|it| trace.graph()[it.1].int_value());
        steps.into_iter().all(is_small).then_some(found)
    }

    pub fn step(&self, counter: Id) -> Option<Id> {
        self.steps.iter().find(|it| it.0 == counter).map(|it| it.1)
    }

    /// What one iteration adds, if that is a constant.
    pub fn constant_step(&self, trace: &Trace, counter: Id) -> Option<i64> {
        self.step(counter).map_or(Some(0), |step| trace.graph()[step].int_value())
    }

    /// Whether the two are always a constant number of bytes apart.
    pub fn moves_with(&self, other: &Self) -> bool {
        self.base == other.base && self.steps == other.steps
    }

    fn plain(base: Id, offset: i64) -> Self {
        Self { base, offset, steps: SmallVec::new(), ranges: Vec::new() }
    }

    fn map(mut self, mut change: impl FnMut(Id) -> Id) -> Self {
        self.base = change(self.base);
        self.steps.iter_mut().for_each(|it| it.1 = change(it.1));
        self
    }
}

fn read(trace: &mut Trace, id: Id) -> Option<Affine> {
    take_apart(trace, id).or_else(|| trace.variation(id).is_head().then(|| Affine::plain(id, 0)))
}

/// Only formulas are taken apart: a copy of an instruction may be poison where they are not.
fn take_apart(trace: &mut Trace, id: Id) -> Option<Affine> {
    let node = Some(trace.graph()[id].clone()).filter(|it| it.origin.is_none())?;
    let zero = |trace: &mut Trace| trace.program.number(node.ty, 0);
    match (node.op, &node.operands[..]) {
        (Op::Int(value), _) => Some(Affine::plain(zero(trace), value)),
        (Op::Counter, _) => {
            let steps = [(id, trace.program.index(1))].into_iter().collect();
            Some(Affine { steps, ..Affine::plain(zero(trace), 0) })
        }
        (Op::Join(Operator::Add) | Op::Offset, &[a, b]) => {
            let (a, b) = (read(trace, a)?, read(trace, b)?);
            sum(trace, a, b)
        }
        (Op::Join(Operator::Mul), &[a, b]) => {
            let (value, factor) = if trace.variation(b).is_empty() { (a, b) } else { (b, a) };
            trace.variation(factor).is_empty().then_some(())?;
            let value = read(trace, value)?;
            scaled(trace, value, factor)
        }
        (Op::Cast(Cast::Truncate), &[wide]) => {
            Some(read(trace, wide)?.map(|it| trace.program.op(node.op, node.ty, &[it])))
        }
        (Op::Cast(cast @ (Cast::ZeroExtend | Cast::SignExtend)), &[narrow]) => {
            let bits = trace.program.ty(narrow).bits();
            let value = read(trace, narrow)
                .filter(|it| !it.steps.is_empty() && bits <= SMALL.ilog2() * 2)?;
            Some(extended(trace, value, bits, cast, node.ty))
        }
        _ => None,
    }
}

fn sum(trace: &mut Trace, mut a: Affine, b: Affine) -> Option<Affine> {
    a.base = trace.program.displace(a.base, b.base);
    a.offset = a.offset.checked_add(b.offset)?;
    a.ranges.extend(b.ranges);
    for (counter, step) in b.steps {
        match a.steps.iter_mut().find(|it| it.0 == counter) {
            Some(known) => known.1 = trace.program.join(Operator::Add, known.1, step),
            None => a.steps.push((counter, step)),
        }
    }
    a.steps.retain(|it| !trace.program.is_number(it.1, 0));
    a.steps.sort();
    Some(a)
}

fn scaled(trace: &mut Trace, mut value: Affine, factor: Id) -> Option<Affine> {
    match trace.graph()[factor].int_value() {
        Some(factor) => value.offset = value.offset.checked_mul(factor)?,
        None => value.base = trace.program.plus(value.base, std::mem::take(&mut value.offset)),
    }
    Some(value.map(|it| trace.program.join(Operator::Mul, it, factor)))
}

/// The wide sum has the narrow one's low bits, so the two are equal while it is within range.
fn extended(trace: &mut Trace, mut value: Affine, bits: u32, cast: Cast, to: Type) -> Affine {
    let program = &mut trace.program;
    value.offset = value.offset << (64 - bits) >> (64 - bits);
    // With no other base, a constant that looks negative must be a large number.
    if program.is_number(value.base, 0) && value.offset < 0 && cast == Cast::ZeroExtend {
        value.offset += 1 << bits;
    }
    value.base = program.op(Op::Cast(cast), Type::INDEX, &[value.base]);
    for (_, step) in &mut value.steps {
        *step = program.op(Op::Cast(Cast::SignExtend), Type::INDEX, &[*step]);
    }
    let wide = Affine { ranges: Vec::new(), ..value.clone() };
    value.ranges.push(Range { value: wide, bits, signed: cast == Cast::SignExtend });
    value.map(|it| program.convert(it, Element::Int(to.bits())))
}
