//! Where a loop's loads and stores go, and which loads read what an earlier iteration stored.

use crate::plan::{Feed, Graph, Id, Traits};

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

impl Access {
    /// What it loads or stores.
    pub fn value(&self, graph: &Graph) -> Id {
        if self.is_store { graph[self.id].operands[0] } else { self.id }
    }

    /// Whether it shares no byte with `other` in any two iterations, by their offsets in one family.
    pub fn misses(&self, other: &Self) -> bool {
        let gap = other.offset - self.offset;
        match self.step.filter(|_| self.family == other.family).map(i64::abs) {
            None => false,
            Some(0) => gap >= self.size || -gap >= other.size,
            Some(step) => (self.size..=step - other.size).contains(&gap.rem_euclid(step)),
        }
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
