//! Where a loop's loads and stores go, and which loads read what an earlier iteration stored.

use super::{Feed, Graph, Id, Traits};

/// A value that was stored longer ago than this many iterations never keeps a load waiting.
const FARTHEST_FEED: i64 = 32;

/// A plain load or store.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub id: Id,
    pub is_store: bool,
    pub size: i64,
    /// The bytes by which each iteration moves it, if that and its size are constants.
    pub step: Option<i64>,
    /// Accesses of one family are a constant number of bytes apart. The family's number is the
    /// place of its first access, whose offset is zero.
    pub family: usize,
    pub offset: i64,
}

/// A store, and the loads that are sure to get its value from an earlier iteration.
pub struct Relay {
    pub store: Id,
    /// Each load with how many iterations back it reads, ascending.
    pub loads: Vec<(u32, Id)>,
}

impl Access {
    /// What it loads or stores.
    pub fn value(&self, graph: &Graph) -> Id {
        if self.is_store { graph[self.id].operands[0] } else { self.id }
    }
}

/// Connects each load to the most recent store of an earlier iteration that it reads.
pub fn add_feeds(graph: &mut Graph, accesses: &[Access]) {
    for load in accesses.iter().filter(|access| !access.is_store) {
        let Some(step) = load.step else { continue };
        let stores = accesses.iter().filter(|it| it.is_store && it.family == load.family);
        let feeds = stores.rev().filter_map(|store| {
            let gap = store.offset - load.offset;
            let distance = match step {
                0 => (gap == 0).then_some(1)?,
                _ => (gap % step == 0).then_some(gap / step)?,
            };
            let is_near = (1..=FARTHEST_FEED).contains(&distance);
            is_near.then_some(Feed { from: store.id, distance: distance as u32 })
        });
        if let Some(feed) = feeds.min_by_key(|feed| feed.distance) {
            let feed = graph.feeds.entry(load.id).or_insert(feed);
            let is_near = (1..=Feed::IN_FLIGHT).contains(&feed.distance) && step != 0;
            graph[load.id].traits.set(Traits::FORWARDED, is_near);
        }
    }
}

/// The stores whose values could reach their loads in registers. `may_alias` has the places of
/// each store and another access that may touch the same bytes.
pub fn relays(graph: &Graph, accesses: &[Access], may_alias: &[(usize, usize)]) -> Vec<Relay> {
    let relay = |store: &Access| {
        let ty = graph[store.value(graph)].ty;
        let step = store.step?.abs();
        // A description tells apart only the types of numbers.
        (store.is_store && ty.is_number() && step >= store.size).then_some(())?;
        let misses = |other: &Access| {
            let gap = (other.offset - store.offset).rem_euclid(step);
            other.family == store.family && gap >= store.size && gap + other.size <= step
        };
        // By their types, a store may miss this one and still reach its load.
        let has_one_writer = |id: Id| {
            let pairs = may_alias.iter().map(|&(a, b)| [&accesses[a], &accesses[b]]);
            let pairs = pairs.filter(|pair| pair.iter().any(|it| it.id == id));
            pairs.flatten().filter(|it| it.is_store && it.id != store.id).all(misses)
        };
        let reads = |load: &Access| {
            let feed = graph.feeds.get(&load.id).filter(|feed| feed.from == store.id)?;
            let is_whole = graph[load.id].ty == ty && load.step == store.step;
            (is_whole && feed.distance > 0).then_some((feed.distance, load.id))
        };
        let mut loads: Vec<_> = accesses.iter().filter_map(reads).collect();
        loads.sort_unstable();
        let is_sure =
            !loads.is_empty() && loads.iter().map(|it| it.1).chain([store.id]).all(has_one_writer);
        is_sure.then_some(Relay { store: store.id, loads })
    };
    accesses.iter().filter_map(relay).collect()
}
