//! Says what must hold for a nest's iterations to run side by side.

use rustc_hash::{FxHashMap, FxHashSet};

use super::affine::{Affine, Range};
use crate::plan::problem::trace::{Ending, HeadStep, Item, Rivals, Trace, Variation};
use crate::plan::{Id, Refusal};

/// More comparisons than this cost each group of lanes too much.
const MOST_PAIRS: usize = 16;
/// The same for those that the serial copy makes at each store.
const MOST_WATCHES: usize = 6;

#[derive(Default)]
pub struct Independence {
    /// For each access that has such a form.
    pub addresses: FxHashMap<usize, Affine>,
    pub ranges: Vec<Range>,
    pub pairs: Vec<Pair>,
    /// A store whose address only the serial copy knows, and what it must not hit.
    pub watches: Vec<(usize, Footprint)>,
    /// Lanes that are further apart than this might meet.
    pub most_lanes: Option<i64>,
    /// In a speculative trace, by how many iterations each lane reads ahead of the one before.
    pub lag: i64,
}

/// The bytes that one or more accesses touch, from `start` on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Footprint {
    pub start: Affine,
    pub width: i64,
}

/// The assumption that no lane touches with one footprint what another does with the other.
#[derive(Clone, Debug)]
pub struct Pair {
    pub sides: [Footprint; 2],
    /// Whether they may meet within one lane.
    pub is_ordered: bool,
    /// Whether the head goes where one of them says, so that it must be tested first.
    pub steers_head: bool,
}

impl Independence {
    pub fn new(trace: &mut Trace) -> Result<Self, Refusal> {
        let mut found = Self::default();
        for place in 0..trace.accesses.len() {
            let access = trace.accesses[place];
            let is_needed =
                access.id.is_some() || trace.rivals.iter().any(|it| it.places.contains(&place));
            let address = access.address.filter(|_| is_needed).and_then(|it| Affine::of(trace, it));
            found.addresses.extend(address.map(|it| (place, it)));
            if access.id.is_some_and(|id| !trace.variation(id).is_head()) {
                found.rely_on(place);
            }
        }
        let (steers_head, steers) = (steering_head(trace), steering(trace));
        for &rivals in &trace.rivals {
            let ids = rivals.places.map(|it| trace.accesses[it].value);
            let is_in = |set: &FxHashSet<Id>| ids.iter().flatten().any(|id| set.contains(id));
            match rivals.places.map(|place| found.footprint(trace, place)) {
                [Some(a), Some(b)] => found.separate(trace, rivals, [a, b], is_in(&steers_head))?,
                [Some(read), None] if !is_in(&steers) => found.watch(trace, rivals, read)?,
                _ => return Err(Refusal::MayOverlap),
            }
        }
        // Lanes that may never run must leave no trace, and those that wait would store again.
        let may_idle = trace.is_speculative || matches!(trace.ending, Ending::Masked(_));
        if may_idle && trace.has_joint_stores() {
            return Err(Refusal::EffectsBeforeExit);
        }
        if trace.is_speculative {
            found.lag = found.lag(trace).ok_or(Refusal::MayStop)?;
        }
        let is_few = found.pairs.len() <= MOST_PAIRS && found.watches.len() <= MOST_WATCHES;
        if is_few { Ok(found) } else { Err(Refusal::MayOverlap) }
    }

    /// The address of one of the trace's operations.
    pub fn address(&self, trace: &Trace, id: Id) -> Option<&Affine> {
        self.addresses.get(&trace.accesses.iter().position(|it| it.id == Some(id))?)
    }

    fn rely_on(&mut self, place: usize) {
        for range in self.addresses.get(&place).iter().flat_map(|it| &it.ranges) {
            if !self.ranges.contains(range) {
                self.ranges.push(range.clone());
            }
        }
    }

    fn footprint(&mut self, trace: &Trace, place: usize) -> Option<Footprint> {
        self.rely_on(place);
        Some(Footprint {
            start: self.addresses.get(&place)?.clone(),
            width: trace.accesses[place].size,
        })
    }

    fn separate(
        &mut self,
        trace: &Trace,
        rivals: Rivals,
        [a, b]: [Footprint; 2],
        steers_head: bool,
    ) -> Result<(), Refusal> {
        let is_ordered = rivals.is_ordered;
        let is_shared = a.start.base == b.start.base && !trace.differs_by_lane(a.start.base);
        // A head that is steered must not wait for the guard of a range, or follow its own store.
        let has_ranges = [&a, &b].iter().any(|it| !it.start.ranges.is_empty());
        let settles = is_shared && !(steers_head && has_ranges);
        if settles && never_meet(trace, &a, &b) {
            return Ok(());
        }
        if let [(counter, step)] = a.start.steps[..]
            && let Some(stride) = trace.graph()[step].int_value()
            && settles
            && counter == trace.iteration
            && a.start.moves_with(&b.start)
        {
            // They meet in lanes that are so far apart.
            let gap = b.start.offset - a.start.offset;
            let (nearest, reach) = (-gap / stride, a.width.max(b.width));
            for lanes in (nearest - reach..=nearest + reach)
                .filter(|it| (1 - b.width..a.width).contains(&(gap + it * stride)))
            {
                if lanes != 0 || !is_ordered {
                    self.most_lanes = self.most_lanes.into_iter().chain([lanes.abs()]).min();
                }
            }
            return self.most_lanes.is_none_or(|it| it > 1).then_some(()).ok_or(Refusal::Dependent);
        }
        if steers_head && !is_ordered {
            return Err(Refusal::MayOverlap);
        }
        let new = Pair { sides: [a, b], is_ordered, steers_head };
        if !self.pairs.iter_mut().any(|old| old.absorb(&new)) {
            self.pairs.push(new);
        }
        Ok(())
    }

    /// A late store can be tested when it happens, if all that the lanes did can be thrown away.
    fn watch(
        &mut self,
        trace: &Trace,
        Rivals { places: [_, store], .. }: Rivals,
        read: Footprint,
    ) -> Result<(), Refusal> {
        if !trace.accesses[store].is_late
            || trace.has_joint_stores()
            || trace.differs_by_lane(read.start.base)
        {
            return Err(Refusal::MayOverlap);
        }
        let is_same =
            |it: &&mut (usize, Footprint)| it.0 == store && it.1.start.moves_with(&read.start);
        match self.watches.iter_mut().find(is_same) {
            Some((_, old)) => old.widen(&read),
            None => self.watches.push((store, read)),
        }
        Ok(())
    }

    /// None unless every lane reads only what the first reads, at the same time or later.
    fn lag(&self, trace: &Trace) -> Option<i64> {
        let is_own =
            |step: &HeadStep| matches!(*step, HeadStep::Do(id) if trace.differs_by_lane(id));
        (!trace.head.iter().any(is_own)).then_some(())?;
        let lag = |item: Item| match item {
            Item::Do(id) if trace.differs_by_lane(id) => {
                let address =
                    self.address(trace, id).filter(|it| !trace.differs_by_lane(it.base))?;
                let stride = address.constant_step(trace, trace.iteration)?;
                let step =
                    address.constant_step(trace, trace.loops[trace.unfinished()?].counter)?;
                (stride.checked_rem(step)? == 0 && stride / step >= 0).then_some(stride / step)
            }
            _ => Some(0),
        };
        trace.all_items().into_iter().try_fold(0, |most, item| Some(lag(item)?.max(most)))
    }
}

impl Footprint {
    fn widen(&mut self, other: &Self) {
        let end = (self.start.offset + self.width).max(other.start.offset + other.width);
        self.start.offset = self.start.offset.min(other.start.offset);
        self.width = end - self.start.offset;
        self.start.ranges.extend(other.start.ranges.iter().cloned());
    }
}

impl Pair {
    /// Covers `other` too, if that is about the same arrays. Fields of one record stay apart, or the
    /// pair would seem to meet itself.
    fn absorb(&mut self, other: &Self) -> bool {
        let [a, b] = &other.sides;
        let fits = |sides: &[&Footprint; 2]| {
            (0..2).all(|it| self.sides[it].start.moves_with(&sides[it].start))
        };
        let is_alike = self.is_ordered == other.is_ordered
            && (self.is_ordered || a.start.base != b.start.base);
        let Some(sides) = [[a, b], [b, a]].into_iter().find(fits).filter(|_| is_alike) else {
            return false;
        };
        (0..2).for_each(|it| self.sides[it].widen(sides[it]));
        self.steers_head |= other.steers_head;
        true
    }
}

/// Whether two footprints with one base fall between each other, as the fields of records do.
fn never_meet(trace: &Trace, a: &Footprint, b: &Footprint) -> bool {
    let steps =
        a.start.steps.iter().chain(&b.start.steps).map(|it| trace.graph()[it.1].int_value());
    let gap = b.start.offset - a.start.offset;
    match steps.into_iter().try_fold(0, |all, step| Some(num_integer::gcd(all, step?))) {
        None => false,
        Some(0) => gap >= a.width || -gap >= b.width,
        Some(period) => (a.width..=period - b.width).contains(&gap.rem_euclid(period)),
    }
}

/// What decides where the head's loads go, and whether they happen.
fn steering_head(trace: &Trace) -> FxHashSet<Id> {
    let last =
        trace.head.iter().rposition(|it| matches!(it, HeadStep::Do(_))).map_or(0, |it| it + 1);
    // A lane's head comes after all tests of the lane before.
    let is_repeated =
        trace.head.iter().any(|it| matches!(*it, HeadStep::Do(id) if trace.differs_by_lane(id)));
    let roots = |step: &HeadStep| match *step {
        HeadStep::Do(id) => trace.graph()[id].operands.to_vec(),
        HeadStep::Require(id) => vec![id],
    };
    trace.cone(
        trace.head[..if is_repeated { trace.head.len() } else { last }].iter().flat_map(roots),
    )
}

/// What decides where any access goes, how far the lanes run, and whether they trap.
fn steering(trace: &Trace) -> FxHashSet<Id> {
    let pinned = trace
        .all_items()
        .into_iter()
        .filter_map(|it| if let Item::Do(id) = it { Some(id) } else { None });
    let operands = pinned
        .chain(trace.head.iter().map(|it| it.id()))
        .flat_map(|id| trace.graph()[id].operands.clone());
    let guarded =
        trace.rivals.iter().flat_map(|it| it.places).filter_map(|it| trace.accesses[it].address);
    let guarded = guarded.filter(|&it| !trace.variation(it).contains(Variation::DATA));
    trace.cone(operands.chain(guarded).chain(trace.decisions()))
}
