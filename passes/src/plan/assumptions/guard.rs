//! The one place that makes guards of assumptions.

use super::overlap::{self, Separation, Span};
use super::template::Template;
use crate::plan::problem::Premise;
use crate::plan::{Id, Op, Operator, Program, Refusal, Type};

/// Four extents of this many bytes add up without wrapping.
const FARTHEST: u64 = 1 << 60;

#[derive(Clone, Copy, Debug)]
pub enum Assumption {
    Apart(Separation),
    /// This invariant condition is true.
    Holds(Id),
}

/// Whether at least `least` iterations are `available` and pass every invariant exit. Until that is
/// known, nothing may be loaded.
pub fn for_running(template: &mut Template, available: Option<Id>, least: u32) -> Option<Id> {
    let mut conditions = Vec::new();
    for check in &template.problem.checks {
        let condition = template.first_value(check.condition);
        let program = &mut template.program;
        // An exit that is never reached may test poison.
        let condition = program.freeze(condition);
        let flip = program.number(Type::BOOL, check.leaves_if.into());
        conditions.push(program.binary(Op::Join(Operator::Xor), condition, flip));
    }
    let program = &mut template.program;
    // One iteration is always available, even where a counter might wrap.
    let least = program.number(Type::INDEX, least.max(2).into());
    conditions.extend(available.map(|count| program.binary(Op::AT_LEAST, count, least)));
    program.all(conditions)
}

/// Whether the premises hold and the arrays are apart, as the template and `more` assume. `passing`
/// iterations come before the one that leaves. Until that is known, an address may be stale.
pub fn for_memory(
    template: &mut Template,
    more: &[Assumption],
    passing: Option<Id>,
) -> Result<Option<Id>, Refusal> {
    let problem = template.problem;
    let (mut separations, mut conditions) = (template.separations.clone(), Vec::new());
    separations.extend(more.iter().filter_map(|assumption| match *assumption {
        Assumption::Apart(separation) => Some(separation),
        Assumption::Holds(_) => None,
    }));
    for &premise in &problem.premises {
        match premise {
            Premise::Equal(a, b) => conditions.push(template.program.binary(Op::EQUAL, a, b)),
            Premise::Unchanged(load) => {
                let load = problem.access(load);
                separations.extend(overlap::never_meet(problem, load, problem.rivals(load))?);
            }
        }
    }
    let is_endless = |it: &Separation| it.span == Span::WholeRun && !problem.premises.is_empty();
    if let Some(passing) = passing.filter(|_| separations.iter().any(is_endless)) {
        // A count that rests on a premise may be far beyond the real one, and the extents wrap.
        let steps = problem.accesses.iter().filter_map(|it| it.step).map(i64::unsigned_abs);
        let most =
            template.program.number(Type::INDEX, (FARTHEST / steps.fold(1, u64::max)) as i64);
        conditions.push(template.program.binary(Op::AT_LEAST, most, passing));
    }
    for separation in overlap::merge(separations.into_iter())? {
        conditions.push(is_apart(template, separation, passing));
    }
    Ok(all_defined(&mut template.program, conditions))
}

/// Whether the invariant conditions among `assumptions` hold. They may load.
pub fn for_values(template: &mut Template, assumptions: &[Assumption]) -> Option<Id> {
    let mut conditions = Vec::new();
    for assumption in assumptions {
        if let Assumption::Holds(condition) = *assumption
            && !conditions.contains(&condition)
        {
            conditions.push(condition);
        }
    }
    all_defined(&mut template.program, conditions)
}

/// Poison in one condition must not hide that another is false.
fn all_defined(program: &mut Program, conditions: Vec<Id>) -> Option<Id> {
    let conditions = Vec::from_iter(conditions.into_iter().map(|it| program.freeze(it)));
    program.all(conditions)
}

/// Whether the distance from the first family to the second is outside the unsafe gaps.
fn is_apart(template: &mut Template, separation: Separation, passing: Option<Id>) -> Id {
    let accesses = separation.families.map(|family| &template.problem.accesses[family]);
    let [from, to] = accesses.map(|access| {
        let address = template.first_value(template.address_of(access.id));
        template.program.op(Op::AddressOf(access.family), Type::INDEX, &[address])
    });
    let [mut low, mut high] = separation.gaps.map(|it| template.program.number(Type::INDEX, it));
    if separation.span == Span::WholeRun {
        let last = last_iteration(template, passing.expect("only a counted run has an extent"));
        let [from, to] = accesses.map(|access| access.step.expect("it has a step"));
        let [behind, ahead] = [from.min(0) - to.max(0), from.max(0) - to.min(0)]
            .map(|step| template.program.number(Type::INDEX, step));
        (low, high) = (template.advance(low, last, behind), template.advance(high, last, ahead));
    }
    let program = &mut template.program;
    let distance = program.binary(Op::Sub, to, from);
    let past_low = program.binary(Op::Sub, distance, low);
    let width = program.binary(Op::Sub, high, low);
    let one = program.number(Type::INDEX, 1);
    let width = program.binary(Op::Join(Operator::Add), width, one);
    program.binary(Op::AT_LEAST, past_low, width)
}

/// The last iteration that relies on the guard. The one that leaves does if blocks may run it, if
/// it must make up for dropped stores, or if the rest has the same premises.
fn last_iteration(template: &mut Template, passing: Id) -> Id {
    let includes_exit = template.problem.leaves_at_end || !template.problem.premises.is_empty();
    let short = template.program.number(Type::INDEX, (!includes_exit).into());
    template.program.binary(Op::Sub, passing, short)
}
