//! All that planning needs to know of a nest.
//!
//! Its trace is the way from the top of the outer loop through its inner loops. Several iterations
//! may run that side by side, as lanes, and leave their results in a buffer. All else is serial: a
//! copy of the outer loop does it afterwards, one iteration at a time.

use std::cell::RefCell;

use bitflags::bitflags;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::{Graph, Id, Node, Op, Program, Section, Type};

pub struct Trace {
    /// Addresses and counts are formulas. Each other operation is its own origin.
    pub program: Program,
    /// The number of the outer iteration, from zero.
    pub iteration: Id,
    /// Each says how many outer iterations get through the trace, unless another exit comes first.
    pub limits: Vec<Id>,
    /// The outer loop's other phis. Each one's operand is its value in the first lane.
    pub carried: Vec<Id>,
    /// The loads, divisions and tests that depend on no inner loop, in order.
    pub head: Vec<HeadStep>,
    pub items: Vec<Item>,
    /// Those of the items, and serial ones whose counts bound an access.
    pub loops: Vec<Inner>,
    pub ending: Ending,
    /// What the serial code takes from the loops that have run to their ends.
    pub results: Vec<Id>,
    pub accesses: Vec<Access>,
    pub rivals: Vec<Rivals>,
    /// Whether an iteration may be the last although the limits allow more.
    pub is_speculative: bool,
    /// Whether the serial copy can also run an iteration for which nothing was prepared.
    pub may_pass: bool,
    pub usual_trips: Option<u32>,
    leaves: FxHashMap<Id, Variation>,
    variations: RefCell<Vec<Variation>>,
}

bitflags! {
    /// What a value changes with. Each inner loop has a further bit.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Variation: u32 {
        const LANES = 1;
        /// The state of an inner loop, or what one loads.
        const DATA = 2;
        const _ = !0;
    }
}

#[derive(Clone, Copy, Debug)]
pub enum HeadStep {
    Do(Id),
    /// The iteration stays on the trace if this is true.
    Require(Id),
}

#[derive(Clone, Copy, Debug)]
pub enum Item {
    /// A load, a store or a division.
    Do(Id),
    /// The loop at this place in the list.
    Loop(usize),
}

#[derive(Clone, Debug)]
pub struct Inner {
    /// The number of its iteration, from zero.
    pub counter: Id,
    /// How many iterations pass its exits, if the head can tell.
    pub count: Option<Id>,
    /// Its state. An induction is a formula, unless the loop has no count.
    pub phis: Vec<Id>,
    pub body: Vec<Item>,
    pub usual_trips: Option<u32>,
}

/// How far the lanes run the last loop of the trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Complete,
    /// For some iterations that all of them pass. The serial copy goes on from there.
    Resumed,
    /// The same, but each lane waits at the first iteration in which this is false.
    Masked(Id),
}

/// A plain load or store anywhere in the nest.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// Its operation, if the lanes do it.
    pub id: Option<Id>,
    /// The same, or what stands for a load whose value is taken from an earlier store.
    pub value: Option<Id>,
    pub address: Option<Id>,
    pub size: i64,
    pub is_store: bool,
    /// Whether it comes after the trace, and in no inner loop.
    pub is_late: bool,
}

/// Two accesses that may touch the same bytes. One is a store, and the lanes rely on the first.
#[derive(Clone, Copy, Debug)]
pub struct Rivals {
    pub places: [usize; 2],
    /// Whether they may meet within one outer iteration, since they keep their order there.
    pub is_ordered: bool,
}

impl Variation {
    /// More loops than this have no bits.
    pub const MOST_LOOPS: usize = 16;

    pub fn of_loop(place: usize) -> Self {
        Self::from_bits_retain(4 << place)
    }

    /// Whether the value is known before any inner loop has run.
    pub fn is_head(self) -> bool {
        Self::LANES.contains(self)
    }
}

impl Trace {
    pub fn empty() -> Self {
        let mut program = Program::new(Graph::default());
        let iteration = program.place(Node::new(Op::Counter, Type::INDEX, &[]), Section::Body);
        Self {
            program,
            iteration,
            limits: Vec::new(),
            carried: Vec::new(),
            head: Vec::new(),
            items: Vec::new(),
            loops: Vec::new(),
            ending: Ending::Complete,
            results: Vec::new(),
            accesses: Vec::new(),
            rivals: Vec::new(),
            is_speculative: false,
            may_pass: false,
            usual_trips: None,
            leaves: FxHashMap::from_iter([(iteration, Variation::LANES)]),
            variations: RefCell::default(),
        }
    }

    pub fn graph(&self) -> &Graph {
        &self.program.graph
    }

    /// Adds a node that changes with `variation`, besides what its operands change with.
    pub fn place(&mut self, node: Node, variation: Variation) -> Id {
        let id = self.program.place(node, Section::Body);
        self.leaves.insert(id, variation);
        id
    }

    /// The same, for a node whose copies must name it.
    pub fn place_original(&mut self, node: Node, variation: Variation) -> Id {
        self.place(Node { origin: Some(self.graph().next_id()), ..node }, variation)
    }

    /// A count or a condition, frozen because the original may never come to use it. The checker
    /// chooses its value.
    pub fn decision(&mut self, id: Id) -> Id {
        self.place_original(Node::new(Op::Freeze, self.program.ty(id), &[id]), Variation::empty())
    }

    /// The original's own freezes are all of data.
    pub fn is_decision(&self, id: Id) -> bool {
        let node = &self.graph()[id];
        node.op == Op::Freeze && node.origin.is_some() && self.variation(id).is_head()
    }

    /// The value of a decision, if it is a constant.
    pub fn constant(&self, decision: Id) -> Option<i64> {
        self.graph()[self.graph()[decision].operands[0]].int_value()
    }

    pub fn variation(&self, id: Id) -> Variation {
        let mut known = self.variations.borrow_mut();
        for next in Id::all().skip(known.len()).take_while(|&next| next <= id) {
            let own = self.leaves.get(&next).copied().unwrap_or_default();
            let all =
                self.graph()[next].operands.iter().fold(own, |all, it| all | known[it.index()]);
            known.push(all);
        }
        known[id.index()]
    }

    /// Finds the phis that differ by lane only through what they are fed.
    pub fn settle_phis(&mut self) {
        let is_wrong = |trace: &Self, phi: &Id| {
            // A lane that waits must not load what the others go on to, and counts more cheaply
            // than it would copy.
            let is_own = |place: usize| {
                !trace.loops[place].body.is_empty() || !trace.graph()[*phi].ty.is_float()
            };
            let waits =
                matches!(trace.ending, Ending::Masked(_)) && trace.unfinished().is_some_and(is_own);
            !trace.differs_by_lane(*phi)
                && (waits || trace.differs_by_lane(trace.graph().feeds[phi].from))
        };
        while let Some(&phi) =
            self.loops.iter().flat_map(|it| &it.phis).find(|it| is_wrong(self, it))
        {
            *self.leaves.entry(phi).or_default() |= Variation::LANES;
            self.variations.get_mut().clear();
        }
    }

    pub fn differs_by_lane(&self, id: Id) -> bool {
        self.variation(id).contains(Variation::LANES)
    }

    /// The last loop of the trace, if the serial copy has to finish it.
    pub fn unfinished(&self) -> Option<usize> {
        match self.items.last() {
            Some(&Item::Loop(place)) if self.ending != Ending::Complete => Some(place),
            _ => None,
        }
    }

    /// The items at every depth, each loop ahead of its body.
    pub fn all_items(&self) -> Vec<Item> {
        let (mut all, mut pending) = (Vec::new(), Vec::from_iter(self.items.iter().rev()));
        while let Some(&item) = pending.pop() {
            all.push(item);
            if let Item::Loop(place) = item {
                pending.extend(self.loops[place].body.iter().rev());
            }
        }
        all
    }

    /// The places of the loops that the lanes run.
    pub fn joint_loops(&self) -> Vec<usize> {
        let place = |item| if let Item::Loop(place) = item { Some(place) } else { None };
        self.all_items().into_iter().filter_map(place).collect()
    }

    pub fn has_joint_stores(&self) -> bool {
        self.accesses.iter().any(|it| it.is_store && it.id.is_some())
    }

    /// `roots`, and all that they depend on in this iteration or in earlier ones.
    pub fn cone(&self, roots: impl IntoIterator<Item = Id>) -> FxHashSet<Id> {
        let (mut found, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                let counted = self.loops.iter().filter(|it| it.counter == id);
                pending.extend(&self.graph()[id].operands);
                pending.extend(self.graph().feeds.get(&id).map(|feed| feed.from));
                pending.extend(counted.filter_map(|it| it.count));
            }
        }
        found
    }

    /// The counts and conditions, which say how far the lanes go.
    pub fn decisions(&self) -> Vec<Id> {
        let counts = self.joint_loops().into_iter().filter_map(|place| self.loops[place].count);
        let conditions = self.head.iter().filter_map(|step| match *step {
            HeadStep::Require(condition) => Some(condition),
            HeadStep::Do(_) => None,
        });
        let stays = if let Ending::Masked(stays) = self.ending { Some(stays) } else { None };
        self.limits.iter().copied().chain(counts).chain(conditions).chain(stays).collect()
    }

    /// All that the lanes leave in the buffer.
    pub fn outputs(&self) -> Vec<Id> {
        let state = self.unfinished().map_or(&[][..], |place| &self.loops[place].phis);
        [&self.results, state].concat()
    }
}

impl HeadStep {
    pub fn id(self) -> Id {
        let (Self::Do(id) | Self::Require(id)) = self;
        id
    }
}
