//! Says how far apart arrays must be, for accesses to change places or to leave the loop.

use std::ops::RangeInclusive;

use crate::plan::problem::Problem;
use crate::plan::problem::memory::Access;
use crate::plan::{Id, Refusal};

/// More comparisons than this cost a short run too much.
const MOST_SEPARATIONS: usize = 8;

/// The assumption that two families of accesses keep clear of each other.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    pub families: [usize; 2],
    /// The least and the greatest distance, from the first's start to the second's, that is unsafe.
    pub gaps: [i64; 2],
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    /// They move together, and may meet in iterations that are far enough apart.
    Nearby,
    /// Neither touches what the other does in any iteration.
    WholeRun,
}

/// What keeps `a` from every byte that one of `others` ever touches.
pub fn never_meet<'a>(
    problem: &Problem,
    a: &Access,
    others: impl Iterator<Item = &'a Access>,
) -> Result<Vec<Separation>, Refusal> {
    let separate = |b| separation(problem, [a, b], 0..=0, Span::WholeRun);
    others.filter(|b| !a.misses(b)).map(separate).collect()
}

/// What lets a block of `iterations` do all its loads and then all its stores. The `promoted`
/// accesses are no longer in it.
pub fn for_loads_first(
    problem: &Problem,
    promoted: &[Id],
    iterations: u32,
) -> Result<Vec<Separation>, Refusal> {
    let mut separations = Vec::new();
    for &(a, b) in &problem.may_alias {
        let [earlier, later] = [a.min(b), a.max(b)].map(|place| &problem.accesses[place]);
        if promoted.contains(&earlier.id) || promoted.contains(&later.id) {
            continue;
        }
        // `moved` overtakes `passed` of the same iteration if it came after it, and of all before.
        let (moved, passed, nearest) =
            if later.is_store { (earlier, later, 1) } else { (later, earlier, 0) };
        let lags = nearest..=i64::from(iterations.max(2)) - 1;
        let pair = [moved, passed];
        if moved.step != passed.step || moved.step.is_none() {
            separations.push(separation(problem, pair, 0..=0, Span::WholeRun)?);
        } else if moved.family != passed.family {
            separations.push(separation(problem, pair, lags, Span::Nearby)?);
        } else if lags.map(|lag| gaps(pair, lag)).any(|[low, high]| low <= 0 && 0 <= high) {
            return Err(Refusal::MayOverlap);
        }
    }
    Ok(separations)
}

/// One separation for each two families, which covers all that is asked of them.
pub fn merge(all: impl Iterator<Item = Separation>) -> Result<Vec<Separation>, Refusal> {
    let mut merged: Vec<Separation> = Vec::new();
    for new in all {
        match merged.iter_mut().find(|it| (it.families, it.span) == (new.families, new.span)) {
            Some(old) => old.gaps = [old.gaps[0].min(new.gaps[0]), old.gaps[1].max(new.gaps[1])],
            None => merged.push(new),
        }
    }
    if merged.len() > MOST_SEPARATIONS { Err(Refusal::MayOverlap) } else { Ok(merged) }
}

/// Keeps the first access from the second's bytes of each of `lags` iterations before.
fn separation(
    problem: &Problem,
    pair @ [a, b]: [&Access; 2],
    lags: RangeInclusive<i64>,
    span: Span,
) -> Result<Separation, Refusal> {
    // The guard compares the families' first accesses.
    let is_lost = |it: &Access| it.step.is_none() || problem.accesses[it.family].step.is_none();
    let span = if pair.iter().all(|it| it.step == Some(0)) { Span::Nearby } else { span };
    // With an early exit, the count says nothing of how far the addresses really go.
    let is_endless = span == Span::WholeRun && !problem.is_counted();
    if a.family == b.family || is_lost(a) || is_lost(b) || is_endless {
        return Err(Refusal::MayOverlap);
    }
    let [first, last] = [lags.start(), lags.end()].map(|&lag| gaps(pair, lag));
    let [low, high] = [first[0].min(last[0]), first[1].max(last[1])];
    Ok(match a.family < b.family {
        true => Separation { families: [a.family, b.family], gaps: [low, high], span },
        false => Separation { families: [b.family, a.family], gaps: [-high, -low], span },
    })
}

/// The distances between their families at which `a` meets the `b` of `lag` iterations before.
fn gaps([a, b]: [&Access; 2], lag: i64) -> [i64; 2] {
    let gap = a.offset + lag * a.step.expect("it has a step") - b.offset;
    [gap - b.size + 1, gap + a.size - 1]
}
