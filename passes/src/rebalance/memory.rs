//! Reads where a loop's loads and stores go from one iteration to the next.

use super::region::{Code, Values};
use crate::ir::{Evolution, Function, Loop, Scev, Value};
use crate::plan::{Feed, Id, Lanes, Op, Traits};

/// With more loads and stores than this, comparing their addresses takes too long.
const MOST_ACCESSES: usize = 256;
/// A value that was stored longer ago than this many iterations never keeps a load waiting.
const FARTHEST_FEED: i64 = 32;

/// A load or a store.
#[derive(Clone, Copy)]
pub struct Access<'f> {
    pub id: Id,
    pub is_store: bool,
    pub size: i64,
    pub address: Scev<'f>,
    pub motion: Motion<'f>,
    /// Accesses of one family are a constant number of bytes apart.
    pub family: usize,
    pub offset: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Motion<'f> {
    Still,
    Step(Scev<'f>),
    Irregular,
}

/// The loop's accesses in program order; none if there are too many.
pub fn accesses<'f>(
    function: &'f Function,
    l: Loop<'f>,
    code: &Code<'f>,
) -> Option<Vec<Access<'f>>> {
    let is_access = |id: &&Id| matches!(code.graph[**id].op, Op::Load | Op::Store);
    let ids: Vec<Id> = code.graph.order.iter().filter(is_access).copied().collect();
    if ids.len() > MOST_ACCESSES {
        return None;
    }
    let evolution = function.evolution();
    let mut accesses: Vec<Access> = Vec::new();
    for id in ids {
        let instruction = code.values.instruction(id);
        let is_store = code.graph[id].op == Op::Store;
        let value = if is_store { instruction.operand(0) } else { *instruction };
        let address = evolution.of(instruction.operand(usize::from(is_store)))?;
        let motion = motion(evolution, address, l);
        let mut founders = accesses.iter().enumerate().filter(|(place, it)| it.family == *place);
        let relative = founders.find_map(|(family, founder)| {
            (founder.motion == motion && motion != Motion::Irregular).then_some(())?;
            let offset = evolution.distance(address, founder.address)?;
            i32::try_from(offset).is_ok().then_some((family, offset))
        });
        let (family, offset) = relative.unwrap_or((accesses.len(), 0));
        let size = function.size_of(value.ty()).try_into().ok()?;
        accesses.push(Access { id, is_store, size, address, motion, family, offset });
    }
    Some(accesses)
}

fn motion<'f>(evolution: Evolution<'f>, address: Scev<'f>, l: Loop<'f>) -> Motion<'f> {
    if evolution.is_invariant(address, l) {
        return Motion::Still;
    }
    evolution.step(address, l).map_or(Motion::Irregular, Motion::Step)
}

/// Connects each load to the most recent store of an earlier iteration that it reads.
pub fn add_feeds(code: &mut Code, accesses: &[Access]) {
    for load in accesses.iter().filter(|access| !access.is_store) {
        let stores = accesses.iter().filter(|it| it.is_store && it.family == load.family);
        let feeds = stores.rev().filter_map(|store| {
            let gap = store.offset - load.offset;
            let distance = match load.motion {
                Motion::Still => (gap == 0).then_some(1)?,
                Motion::Step(step) => {
                    let step = step.constant()?;
                    (gap.checked_rem(step)? == 0).then(|| gap / step)?
                }
                Motion::Irregular => return None,
            };
            let is_near = (1..=FARTHEST_FEED).contains(&distance);
            is_near.then_some(Feed { from: store.id, distance: distance as u32 })
        });
        if let Some(feed) = feeds.min_by_key(|feed| feed.distance) {
            let feed = code.graph.feeds.entry(load.id).or_insert(feed);
            let is_near =
                (1..=Feed::IN_FLIGHT).contains(&feed.distance) && load.motion != Motion::Still;
            // A scalable vector may be longer than the step, and so be partly overwritten.
            let is_sized = !matches!(code.graph[load.id].ty.lanes, Lanes::Scalable(_));
            code.graph[load.id].traits.set(Traits::FORWARDED, is_near && is_sized);
        }
    }
}

/// The places of a store and another access that may touch the same bytes, in any iterations.
pub fn may_alias<'f>(
    evolution: Evolution<'f>,
    l: Loop<'f>,
    values: &Values<'f>,
    accesses: &[Access<'f>],
) -> Vec<(usize, usize)> {
    let located = |access: &Access<'f>| {
        let is_invariant =
            |base: &Value| base.as_instruction().is_none_or(|it| !l.contains(it.block()));
        Some((values.instruction(access.id), evolution.base(access.address).filter(is_invariant)?))
    };
    let pairs =
        (0..accesses.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    let may_alias = |&(a, b): &(usize, usize)| {
        let (a, b) = (&accesses[a], &accesses[b]);
        let is_apart =
            || located(a).zip(located(b)).is_some_and(|(a, b)| evolution.never_alias(a, b));
        (a.is_store || b.is_store) && (a.family == b.family || !is_apart())
    };
    pairs.filter(may_alias).collect()
}
