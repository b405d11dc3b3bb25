//! Works out how many iterations are sure to pass the exits that can be counted.

use super::template::Template;
use crate::plan::problem::Limit;
use crate::plan::{Cast, Id, Op, Operator, Type};

/// The iterations that are left before one that leaves; none if no exit can be counted.
pub fn passing(template: &mut Template) -> Option<Id> {
    let (problem, mut counts) = (template.problem, Vec::new());
    for &count in &problem.counts {
        // The count of an exit that is never reached may be poison.
        let program = &mut template.program;
        let count = program.freeze(count);
        let count = program.convert(count, Type::INDEX.element);
        counts.push(template.elapsed.map_or(count, |it| program.binary(Op::Sub, count, it)));
    }
    counts.extend(problem.limits.iter().map(|limit| within(template, limit)));
    counts.into_iter().reduce(|a, b| template.program.binary(Op::Join(Operator::UMin), a, b))
}

/// How many iterations find the counter within its limit; zero if it might wrap instead.
fn within(template: &mut Template, limit: &Limit) -> Id {
    let flips = limit.flips(&template.problem.graph);
    let Limit { counter, step, comparison, limit } = *limit;
    let first = template.first_value(counter);
    let program = &mut template.program;
    let ty = Type::int(program.ty(first).bits());
    let [first, limit] = [first, limit].map(|id| {
        let id = if program.ty(id) == ty { id } else { program.op(Op::PointerBits, ty, &[id]) };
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

    let is_within = program.binary(Op::AT_LEAST, last, first);
    let cannot_wrap = program.binary(Op::AT_LEAST, highest, last);
    let is_exact = program.binary(Op::Join(Operator::And), is_within, cannot_wrap);
    let mask = program.op(Op::Cast(Cast::SignExtend), ty, &[is_exact]);
    let count = program.binary(Op::Join(Operator::And), count, mask);
    program.convert(count, Type::INDEX.element)
}
