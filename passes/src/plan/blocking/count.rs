//! Works out, on entry to a loop, how many of its iterations may be blocked.

use std::ops::RangeInclusive;

use super::block::Block;
use super::body::Body;
use super::problem::Limit;
use super::program::Section;
use crate::plan::{Cast, Comparison, Graph, Id, Node, Op, Operator, Predicate, Type};

pub struct Count {
    pub available: Id,
    /// `available`, rounded down to whole blocks.
    pub blocked: Id,
    pub is_long: Id,
    /// Constants that are known only once the loop has been costed.
    least: Id,
    most: Id,
    warm_up: Id,
}

impl Count {
    /// None if no exit can be counted. Unless the blocks `may_finish` the loop, they leave it at
    /// least the iteration that exits.
    pub fn new(block: &mut Block, may_finish: bool, is_capped: bool) -> Option<Self> {
        let body = &mut block.body;
        let problem = body.problem;
        body.program.floor = Section::Entry;
        let mut later =
            || body.program.place(Node::new(Op::Input, Type::INDEX, &[]), Section::Given);
        let (least, most, warm_up) = (later(), later(), later());

        let mut counts = Vec::new();
        for &count in &problem.counts {
            // The count of an exit that is never reached may be poison.
            let count = body.program.freeze(count);
            let count = body.program.convert(count, Type::INDEX.element);
            counts.push(if body.warms_up {
                body.program.binary(Op::Sub, count, warm_up)
            } else {
                count
            });
        }
        counts.extend(problem.limits.iter().map(|limit| within(body, limit)));
        let program = &mut body.program;
        if counts.is_empty() && is_capped {
            counts.push(most);
        }
        let fewest =
            counts.into_iter().reduce(|a, b| program.binary(Op::Join(Operator::UMin), a, b));
        let count = fewest.map(|passing| {
            let last = program.number(Type::INDEX, may_finish.into());
            let available = program.binary(Op::Join(Operator::Add), passing, last);
            let is_long = program.binary(Op::Compare(Predicate::AtLeast), available, least);
            program.floor = Section::Setup;
            let mask = program.number(Type::INDEX, -i64::from(block.iterations));
            let capped = program.binary(Op::Join(Operator::UMin), available, most);
            let allowed = if is_capped { capped } else { available };
            let blocked = program.binary(Op::Join(Operator::And), allowed, mask);
            Self { available, blocked, is_long, least, most, warm_up }
        });
        program.floor = Section::Setup;
        count
    }

    /// Sets how many iterations may be blocked, and how many have run before.
    pub fn settle(&self, graph: &mut Graph, trips: RangeInclusive<u32>, warm_up: u32) {
        // One iteration is always available, even where `within` gives up.
        graph[self.least].op = Op::Int((*trips.start()).max(2).into());
        graph[self.most].op = Op::Int((*trips.end()).into());
        graph[self.warm_up].op = Op::Int(warm_up.into());
    }
}

/// How many iterations find the counter within its limit; zero if it might wrap instead.
fn within(body: &mut Body, limit: &Limit) -> Id {
    let Limit { counter, step, comparison, limit } = *limit;
    let first = body.first_value(counter);
    let program = &mut body.program;
    let ty = program.ty(first);
    let flips = flips(comparison, ty);
    let [first, limit] = [first, limit].map(|id| {
        let (id, flips) = (program.freeze(id), program.number(ty, flips));
        program.binary(Op::Join(Operator::Xor), id, flips)
    });
    let (step, strict) = (step.abs(), i64::from(!comparison.or_equal));
    let [step, strict, highest, one] =
        [step, strict, -1 - step, 1].map(|it| program.number(ty, it));
    let last = program.binary(Op::Sub, limit, strict);
    let distance = program.binary(Op::Sub, last, first);
    let steps = program.binary(Op::QUOTIENT, distance, step);
    let count = program.binary(Op::Join(Operator::Add), steps, one);

    let is_within = program.binary(Op::Compare(Predicate::AtLeast), last, first);
    let cannot_wrap = program.binary(Op::Compare(Predicate::AtLeast), highest, last);
    let is_exact = program.binary(Op::Join(Operator::And), is_within, cannot_wrap);
    let mask = program.op(Op::Cast(Cast::SignExtend), ty, &[is_exact]);
    let count = program.binary(Op::Join(Operator::And), count, mask);
    program.convert(count, Type::INDEX.element)
}

impl Limit {
    /// Whether the limit is a constant so near the end of its type that [`within`] always gives up.
    pub fn always_may_wrap(&self, graph: &Graph) -> bool {
        let Node { ty, .. } = graph[self.limit];
        graph[self.limit].int_value().is_some_and(|limit| {
            let last = (limit ^ flips(self.comparison, ty))
                .wrapping_sub((!self.comparison.or_equal).into());
            let room = (!last as u64) & u64::MAX >> (64 - ty.bits());
            room < self.step.unsigned_abs()
        })
    }
}

/// Flipping the sign bit makes the order unsigned, and flipping every bit makes it ascend.
fn flips(comparison: Comparison, ty: Type) -> i64 {
    i64::from(comparison.signed) << (ty.bits() - 1) ^ -i64::from(!comparison.less)
}
