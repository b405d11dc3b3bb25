//! Runs `K` iterations of the template side by side, as vectors or as scalars.
//!
//! A block is a few parts, and a part is one vector's worth of iterations. Values are made on
//! demand, so what nothing reads is never computed.

use rustc_hash::FxHashMap;

use super::layout::Layout;
use crate::plan::assumptions::guard::Assumption;
use crate::plan::assumptions::template::Template;
use crate::plan::{Feed, Id, Node, Op, Operator, Section, Traits, Type, Work};

/// Records of more fields than this are loaded lane by lane.
const MOST_FIELDS: usize = 8;

pub struct Block<'t, 'a> {
    pub template: &'t mut Template<'a>,
    pub iterations: u32,
    pub width: u32,
    /// How many iterations earlier stages ran, and then this stage's blocks before this one.
    pub before: Id,
    pub counter: Id,
    /// What the block relies on, besides what its template does.
    pub assumptions: Vec<Assumption>,
    /// Its exits, stores and calls so far.
    pub effects: Vec<Id>,
    /// The most iterations that the blocks may run, if their sums could overflow.
    pub most_trips: Option<u32>,
    /// Template values that are now computed by other template values.
    pub substitutes: FxHashMap<Id, Id>,
    /// Whether later iterations are in lower lanes, which spares a loop that walks down its
    /// arrays from reversing each vector.
    is_reversed: bool,
    histories: FxHashMap<Id, History>,
    vectors: FxHashMap<(Id, u32), Id>,
    scalars: FxHashMap<(Id, u32), Id>,
    /// The body's phi for a template phi and a part of the block before, in order of making.
    carried: Vec<((Id, u32), Id)>,
}

/// What a template phi yields for the iterations before the first.
#[derive(Clone)]
pub enum History {
    /// Its operand for the last of them, and this for the rest.
    Before(Id),
    /// One value for each part of a block.
    Parts(Vec<Id>),
}

impl<'t, 'a> Block<'t, 'a> {
    pub fn new(template: &'t mut Template<'a>, layout: Layout, before: Id) -> Self {
        let program = &mut template.program;
        let [zero, size] =
            [0, layout.iterations.into()].map(|value| program.number(Type::INDEX, value));
        let counter = program.phi(zero);
        let from = program.binary(Op::Join(Operator::Add), counter, size);
        program.feed(&[counter], [from]);
        let direction =
            template.problem.accesses.iter().filter_map(|access| access.step).map(i64::signum);
        Self {
            is_reversed: direction.sum::<i64>() < 0,
            template,
            assumptions: Vec::new(),
            effects: Vec::new(),
            most_trips: None,
            iterations: layout.iterations,
            width: layout.width.min(layout.iterations),
            before,
            counter,
            substitutes: FxHashMap::default(),
            histories: FxHashMap::default(),
            vectors: FxHashMap::default(),
            scalars: FxHashMap::default(),
            carried: Vec::new(),
        }
    }

    pub fn parts(&self) -> u32 {
        self.iterations / self.width
    }

    /// The lane that holds a part's iteration `place`, and the other way round.
    pub fn lane(&self, place: u32) -> u32 {
        if self.is_reversed { self.width - 1 - place } else { place }
    }

    /// A template phi, to be [`Block::feed`] later.
    pub fn delay(&mut self, last: Id, history: History) -> Id {
        let program = &mut self.template.program;
        let phi = program.place(Node::new(Op::Phi, program.ty(last), &[last]), Section::Template);
        self.histories.insert(phi, history);
        phi
    }

    /// Makes the template's value `id` be each of `parts` in turn.
    pub fn provide(&mut self, id: Id, parts: &[Id]) {
        let program = &mut self.template.program;
        let stand_in = Node::new(Op::Other(Work::Free), program.ty(id), &[]);
        let stand_in = program.place(stand_in, Section::Template);
        let known = if self.width == 1 { &mut self.scalars } else { &mut self.vectors };
        known.extend((0..).zip(parts).map(|(part, &value)| ((stand_in, part), value)));
        self.substitutes.insert(id, stand_in);
    }

    /// Makes `phi` yield what `from` was `distance` iterations back, at most a block.
    pub fn feed(&mut self, phi: Id, from: Id, distance: u32) {
        self.template.program.graph.feeds.insert(phi, Feed { from, distance });
    }

    /// Shuffles two vectors by iterations: the result's `place` is `choose(place)` of `a` followed
    /// by `b`, or any value.
    pub fn shuffle(&mut self, a: Id, b: Id, choose: impl Fn(u32) -> Option<u32>) -> Id {
        let width = self.width;
        if width == 1 {
            return if choose(0) == Some(1) { b } else { a };
        }
        let choice = |lane| {
            choose(self.lane(lane)).map(|from| from / width * width + self.lane(from % width))
        };
        let choices: Vec<i64> = (0..width).map(|lane| choice(lane).map_or(-1, i64::from)).collect();
        self.template.program.shuffle(a, b, &choices)
    }

    /// A part's iteration `place`.
    pub fn extract(&mut self, vector: Id, place: u32) -> Id {
        if self.width == 1 {
            return vector;
        }
        let (lane, program) = (self.lane(place), &mut self.template.program);
        program.op(Op::Extract(lane), program.ty(vector).scalar(), &[vector])
    }

    /// The values of a template node in one part.
    pub fn vector(&mut self, id: Id, part: u32) -> Id {
        let id = self.substitutes.get(&id).copied().unwrap_or(id);
        if self.width == 1 {
            return self.scalar(id, part);
        }
        if self.template.program.is_invariant(id) {
            return self.template.program.splat(id, self.width);
        }
        if let Some(&known) = self.vectors.get(&(id, part)) {
            return known;
        }
        let node = self.template.copy_of(id);
        let value = match node.op {
            _ if self.template.problem.steps.contains_key(&id) => self.induction(id, part),
            Op::Phi => self.delayed(id, part),
            Op::Load => self.load(id, part),
            // Two copies of a `freeze` could disagree.
            Op::Freeze if self.scalars.keys().any(|key| key.0 == id) => self.gather(id, part),
            _ if self.is_lanewise(&node) => self.widen(node, part),
            _ => self.gather(id, part),
        };
        self.vectors.insert((id, part), value);
        value
    }

    /// The value of a template node in one iteration of the block.
    pub fn scalar(&mut self, id: Id, iteration: u32) -> Id {
        let original = id;
        let id = self.substitutes.get(&id).copied().unwrap_or(id);
        if self.template.program.is_invariant(id) {
            return id;
        }
        if let Some(&known) = self.scalars.get(&(id, iteration)) {
            return known;
        }
        let (part, place) = (iteration / self.width, iteration % self.width);
        let mut node = self.template.copy_of(id);
        let feed =
            self.template.program.graph.feeds.get(&id).copied().filter(|_| node.op == Op::Phi);
        let is_frozen_in_lanes = node.op == Op::Freeze && self.vectors.contains_key(&(id, part));
        let value = match feed {
            _ if self.template.problem.steps.contains_key(&id) => self.stepped(id, iteration),
            _ if (id != original || is_frozen_in_lanes) && self.width > 1 => {
                let vector = self.vector(id, part);
                self.extract(vector, place)
            }
            Some(feed) if iteration >= feed.distance => {
                // Oldest first, so that the recursion is only one iteration deep.
                let earlier =
                    (iteration % feed.distance..iteration).step_by(feed.distance as usize);
                earlier.fold(id, |_, iteration| self.scalar(feed.from, iteration))
            }
            Some(feed) => self.earlier(id, feed.distance - iteration),
            None => {
                node.operands.iter_mut().for_each(|id| *id = self.scalar(*id, iteration));
                self.put(node)
            }
        };
        self.scalars.insert((id, iteration), value);
        value
    }

    /// What a template phi's feed was `back` iterations before this block.
    pub fn earlier(&mut self, phi: Id, back: u32) -> Id {
        let iteration = self.iterations - back;
        let carried = self.carried(phi, iteration / self.width);
        self.extract(carried, iteration % self.width)
    }

    /// The value of an induction or an address in one iteration.
    fn stepped(&mut self, id: Id, iteration: u32) -> Id {
        let step = self.template.problem.steps[&id];
        let first = self.template.first_value(id);
        let first = self.template.advance(first, self.before, step);
        let start = self.template.advance(first, self.counter, step);
        let iteration = self.template.program.number(Type::INDEX, iteration.into());
        self.template.advance(start, iteration, step)
    }

    /// The stores that do a template store's work in one part, for the caller to place.
    pub fn stores(&mut self, id: Id, part: u32) -> Vec<Node> {
        let node = self.template.copy_of(id);
        let with = |operands: [Id; 2]| Node { operands: operands[..].into(), ..node.clone() };
        if let Some((address, is_backward)) = self.run_of(id, part) {
            let value = self.vector(node.operands[0], part);
            return vec![with([self.reverse_if(is_backward, value), address])];
        }
        let iterations = part * self.width..(part + 1) * self.width;
        iterations
            .map(|it| with([0, 1].map(|index| self.scalar(node.operands[index], it))))
            .collect()
    }

    /// Gives each of the body's phis its value for the next block.
    pub fn close(&mut self) {
        let mut closed = 0;
        while let Some(&((phi, part), carried)) = self.carried.get(closed) {
            let mut from = self.vector(self.template.program.graph.feeds[&phi].from, part);
            // Scalars were found to be faster, but the SLP vectoriser would make lanes of them.
            let ty = self.template.program.ty(from);
            if ty.is_int() && !ty.is_vector() && self.histories.contains_key(&phi) {
                from = self.template.program.op(Op::Pin, ty, &[from]);
            }
            self.template.program.feed(&[carried], [from]);
            closed += 1;
        }
    }

    /// Adds a copy to the body. It stays there even if its operands are invariant: it may trap.
    pub fn put(&mut self, node: Node) -> Id {
        let program = &mut self.template.program;
        if node.origin.is_some() { program.place(node, Section::Body) } else { program.push(node) }
    }

    fn is_lanewise(&self, node: &Node) -> bool {
        let is_number = |id: &Id| {
            let ty = self.template.program.ty(*id);
            ty.is_number() && !ty.is_vector()
        };
        let is_known = node.origin.is_none() || node.traits.contains(Traits::LANEWISE);
        is_known && node.operands.iter().all(is_number)
    }

    fn widen(&mut self, mut node: Node, part: u32) -> Id {
        // The switches of `abs` and of the bit counts stay scalar.
        let has_switch = node.op == Op::Abs || node.op.is_compound();
        let result = node.ty;
        for operand in &mut node.operands {
            if !has_switch || self.template.program.ty(*operand) == result {
                *operand = self.vector(*operand, part);
            }
        }
        self.put(Node { ty: result.widened(self.width), ..node })
    }

    fn gather(&mut self, id: Id, part: u32) -> Id {
        let lanes =
            (0..self.width).map(|lane| self.scalar(id, part * self.width + self.lane(lane)));
        let lanes: Vec<_> = lanes.collect();
        self.template.program.vector(&lanes)
    }

    fn induction(&mut self, id: Id, part: u32) -> Id {
        let ty = self.template.program.ty(id);
        let start = self.stepped(id, 0);
        let places: Vec<_> =
            (0..self.width).map(|lane| part * self.width + self.lane(lane)).collect();
        let program = &mut self.template.program;
        let places: Vec<_> =
            places.into_iter().map(|place| program.number(ty, place.into())).collect();
        let places = program.vector(&places);
        let [start, step] =
            [start, self.template.problem.steps[&id]].map(|id| program.splat(id, self.width));
        self.template.advance(start, places, step)
    }

    fn load(&mut self, id: Id, part: u32) -> Id {
        let (node, problem, width) = (self.template.copy_of(id), self.template.problem, self.width);
        let wide = |address: Id, lanes| Node {
            ty: node.ty.widened(lanes),
            operands: [address][..].into(),
            ..node.clone()
        };
        if let Some((address, is_backward)) = self.run_of(id, part) {
            let value = self.put(wide(address, width));
            return self.reverse_if(is_backward, value);
        }
        // If the loop loads every field of its records, one load serves them all.
        let access = problem.access(id);
        let fields =
            problem.group(access).filter(|fields| (2..=MOST_FIELDS).contains(&fields.len()));
        let Some(fields) = fields.filter(|_| node.ty.is_packed()) else {
            return self.gather(id, part);
        };
        let address = self.scalar(self.template.address_of(fields[0].id), part * width);
        let records =
            Node { origin: Some(fields[0].id), ..wide(address, width * fields.len() as u32) };
        let records = self.template.program.push(Node {
            flags: Default::default(),
            traits: Traits::empty(),
            ..records
        });
        let field = (access.offset - fields[0].offset) / access.size;
        let choice = |lane| i64::from(self.lane(lane)) * fields.len() as i64 + field;
        let choices: Vec<_> = (0..width).map(choice).collect();
        self.template.program.shuffle(records, records, &choices)
    }

    /// If a part's accesses are neighbours: their lowest address, and whether they lie in the
    /// opposite order to the lanes.
    fn run_of(&mut self, id: Id, part: u32) -> Option<(Id, bool)> {
        let access = self.template.problem.access(id);
        let graph = &self.template.program.graph;
        let descends = access.step == Some(-access.size);
        let is_run = descends || access.step == Some(access.size);
        (is_run && self.width > 1 && graph[access.value(graph)].ty.is_packed()).then_some(())?;
        let lowest = part * self.width + if descends { self.width - 1 } else { 0 };
        Some((self.scalar(self.template.address_of(id), lowest), descends != self.is_reversed))
    }

    fn reverse_if(&mut self, is_backward: bool, vector: Id) -> Id {
        let last = self.width - 1;
        if is_backward { self.shuffle(vector, vector, |place| Some(last - place)) } else { vector }
    }

    fn delayed(&mut self, phi: Id, part: u32) -> Id {
        let (feed, width) = (self.template.program.graph.feeds[&phi], self.width);
        let mut part_before = |back: u32| match part.checked_sub(back) {
            Some(part) => self.vector(feed.from, part),
            None => self.carried(phi, self.parts() + part - back),
        };
        let (parts, lanes) = (feed.distance / width, feed.distance % width);
        if lanes == 0 {
            return part_before(parts);
        }
        let (older, newer) = (part_before(parts + 1), part_before(parts));
        self.shuffle(older, newer, |place| Some(width + place - lanes))
    }

    /// The body's phi that holds what a template phi's feed was in a part of the block before.
    pub fn carried(&mut self, phi: Id, part: u32) -> Id {
        if let Some(&(_, known)) = self.carried.iter().find(|(key, _)| *key == (phi, part)) {
            return known;
        }
        let last = self.template.program.graph[phi].operands[0];
        let (width, is_last) = (self.width, part == self.parts() - 1);
        let initial = match self.histories.get(&phi).cloned().unwrap_or(History::Before(last)) {
            History::Parts(parts) => parts[part as usize],
            History::Before(before) => {
                let [before, last] =
                    [before, last].map(|id| self.template.program.splat(id, width));
                match is_last {
                    false => before,
                    true if width == 1 || before == last => last,
                    true => self
                        .shuffle(before, last, |it| Some(it + width * u32::from(it == width - 1))),
                }
            }
        };
        let carried = self.template.program.phi(initial);
        self.carried.push(((phi, part), carried));
        carried
    }
}
