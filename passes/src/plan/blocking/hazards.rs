//! Proves, or checks at run time, that a block may do its loads before its stores.

use std::collections::BTreeMap;

use super::body::Body;
use super::count::Count;
use crate::plan::memory::Access;
use crate::plan::{Id, Op, Operator, Predicate, Refusal, Type};

/// More comparisons than this cost a short loop too much.
const MOST_CHECKS: usize = 8;

/// The conditions under which blocks of `iterations` give the original's results.
pub fn guard(body: &mut Body, iterations: u32, count: Option<&Count>) -> Result<Vec<Id>, Refusal> {
    let problem = body.problem;
    // For two families, the distances from the first's start to the second's that are unsafe.
    let mut unsafe_gaps: BTreeMap<(usize, usize), (i64, i64)> = BTreeMap::new();
    for &(a, b) in problem.may_alias.iter().filter(|_| body.reorders) {
        let [earlier, later] = [a.min(b), a.max(b)].map(|place| &problem.accesses[place]);
        if body.forwarded.contains(&earlier.id) || body.forwarded.contains(&later.id) {
            continue;
        }
        // `moved` overtakes `passed` of the same iteration if it came after it, and of all before.
        let (moved, passed, nearest) =
            if later.is_store { (earlier, later, 1) } else { (later, earlier, 0) };
        let (Some(step), Some(other_step)) = (moved.step, passed.step) else {
            return Err(Refusal::MayOverlap);
        };
        let lags =
            if step == other_step { nearest..=i64::from(iterations.max(2)) - 1 } else { 0..=0 };
        let overlap = |lag: i64| {
            let gap = moved.offset + lag * step - passed.offset;
            (gap - passed.size + 1, gap + moved.size - 1)
        };
        if moved.family == passed.family {
            if lags.map(overlap).any(|(low, high)| low <= 0 && 0 <= high) {
                return Err(Refusal::MayOverlap);
            }
            continue;
        }
        // The check compares the families' first accesses. With an early exit, the count says
        // nothing of how far the addresses really go.
        let is_lost = |access: &Access| problem.accesses[access.family].step.is_none();
        if is_lost(moved) || is_lost(passed) || step != other_step && !problem.exits.is_empty() {
            return Err(Refusal::MayOverlap);
        }
        for (low, high) in [*lags.start(), *lags.end()].map(overlap) {
            let gaps = unsafe_gaps.entry((moved.family, passed.family)).or_insert((low, high));
            *gaps = (gaps.0.min(low), gaps.1.max(high));
        }
    }
    if unsafe_gaps.len() > MOST_CHECKS {
        return Err(Refusal::MayOverlap);
    }
    let one = body.program.number(Type::INDEX, 1);
    let last = match count {
        // A dropped store leaves memory stale for the original's next iteration too.
        Some(count) if body.drops_stores => count.blocked,
        Some(count) => body.program.binary(Op::Sub, count.blocked, one),
        None => one,
    };
    let check = |((moved, passed), gaps): ((usize, usize), _)| {
        is_apart(body, [&problem.accesses[moved], &problem.accesses[passed]], gaps, last)
    };
    Ok(unsafe_gaps.into_iter().map(check).collect())
}

/// Whether the distance from the first access to the second stays outside `gaps`, up to iteration
/// `last`.
fn is_apart(body: &mut Body, accesses: [&Access; 2], gaps: (i64, i64), last: Id) -> Id {
    let [from, to] = accesses.map(|access| {
        let address = body.first_value(body.address_of(access.id));
        body.program.op(Op::AddressOf(access.family), Type::INDEX, &[address])
    });
    let steps = accesses.map(|access| access.step.expect("only such accesses are checked"));
    // Accesses that move at different speeds can meet anywhere in what either covers.
    let [ahead, behind] = match steps {
        [from, to] if from == to => [0, 0],
        [from, to] => [from.max(0) - to.min(0), from.min(0) - to.max(0)],
    };
    let [low, high] = [(gaps.0, behind), (gaps.1, ahead)].map(|(gap, step)| {
        let [gap, step] = [gap, step].map(|value| body.program.number(Type::INDEX, value));
        body.advance(gap, last, step)
    });
    let program = &mut body.program;
    let distance = program.binary(Op::Sub, to, from);
    let past_low = program.binary(Op::Sub, distance, low);
    let span = program.binary(Op::Sub, high, low);
    let one = program.number(Type::INDEX, 1);
    let span = program.binary(Op::Join(Operator::Add), span, one);
    program.binary(Op::Compare(Predicate::AtLeast), past_low, span)
}
