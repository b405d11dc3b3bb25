//! Makes the values of a trace for all lanes of a group, on demand.

use rustc_hash::FxHashMap;

use super::buffer;
use super::group::Group;
use crate::plan::problem::trace::Trace;
use crate::plan::strategies::layout::Layout;
use crate::plan::{Id, Node, Op, Operator, Program, Traits, Type};

pub struct Lanes<'g, 'a> {
    pub group: &'g mut Group<'a>,
    pub trace: &'a Trace,
    pub width: u32,
    /// The first lane of each part.
    pub starts: Vec<Id>,
    /// Counters, phis and what has been loaded: one value for all lanes, or one for each part.
    pub bound: FxHashMap<Id, Vec<Id>>,
    /// What has been made of those, for a part or for one lane of it.
    made: FxHashMap<(Id, usize, Option<u32>), Id>,
    fetched: FxHashMap<(Id, usize, Option<u32>), Id>,
    /// Whether some value cannot be put in a vector.
    pub is_unfit: bool,
}

impl<'g, 'a> Lanes<'g, 'a> {
    /// The group has at least one vector of lanes.
    pub fn new(group: &'g mut Group<'a>, Layout { iterations, width, .. }: Layout) -> Self {
        let program = &mut group.code.program;
        let last = program.plus(group.lanes, -i64::from(width));
        let start = |first: u32| match program.index(first) {
            zero if first == 0 => zero,
            first => program.join(Operator::UMin, first, last),
        };
        let starts = (0..iterations).step_by(width as usize).map(start).collect();
        let (bound, made, fetched) = Default::default();
        Self { trace: group.trace, group, width, starts, bound, made, fetched, is_unfit: false }
    }

    pub fn program(&mut self) -> &mut Program {
        &mut self.group.code.program
    }

    pub fn bind(&mut self, id: Id, values: Vec<Id>) {
        if self.bound.insert(id, values).is_some() {
            self.made.clear();
        }
    }

    /// Leaves a value of the trace in the buffer.
    pub fn keep(&mut self, id: Id, parts: &[Id]) {
        let ty = self.trace.graph()[id].ty;
        self.is_unfit |= !buffer::can_hold(ty) || self.width > 1 && !ty.is_packed();
        for (&start, &value) in self.starts.iter().zip(parts) {
            self.group.keep(id, start, value);
        }
    }

    pub fn parts(&mut self, id: Id) -> Vec<Id> {
        (0..self.starts.len()).map(|part| self.vector(id, part)).collect()
    }

    /// The values of a trace node in one part.
    pub fn vector(&mut self, id: Id, part: usize) -> Id {
        let (node, width) = (&self.trace.graph()[id], self.width);
        if width == 1 {
            return self.scalar(id, part, 0);
        }
        if !node.ty.is_number() || node.ty.is_vector() {
            self.is_unfit = true;
            return self.scalar(id, part, 0);
        }
        let value = match self
            .made
            .get(&(id, part, None))
            .or(self.bound.get(&id).and_then(|it| it.get(part)))
        {
            _ if !self.trace.differs_by_lane(id) => {
                let value = self.scalar(id, 0, 0);
                return self.program().splat(value, width);
            }
            Some(&known) => return known,
            None if self.is_surveyed(id) => self.fetch(id, part, None),
            None if self.is_lanewise(node) => {
                // The switches of `abs` and of the bit counts stay scalar.
                let is_switch = |it: Id| {
                    (node.op == Op::Abs || node.op.is_compound())
                        && self.trace.graph()[it].ty != node.ty
                };
                let operands = Vec::from_iter(node.operands.iter().map(|&it| (it, is_switch(it))));
                let operands = operands
                    .into_iter()
                    .map(|(it, is_switch)| if is_switch { it } else { self.vector(it, part) })
                    .collect();
                self.program().push(Node { ty: node.ty.widened(width), operands, ..node.clone() })
            }
            None => {
                let lanes = Vec::from_iter((0..width).map(|lane| self.scalar(id, part, lane)));
                self.program().vector(&lanes)
            }
        };
        self.made.insert((id, part, None), value);
        value
    }

    /// The value of a trace node in one lane.
    pub fn scalar(&mut self, id: Id, part: usize, lane: u32) -> Id {
        let (node, variation) = (&self.trace.graph()[id], self.trace.variation(id));
        let is_own = self.trace.differs_by_lane(id);
        let (part, lane) = if is_own { (part, lane) } else { (0, 0) };
        let is_in_vector = is_own && self.width > 1 && node.ty.is_number() && !node.ty.is_vector();
        let value = match (self.made.get(&(id, part, Some(lane))), self.bound.get(&id)) {
            (Some(&known), _) => return known,
            _ if variation.is_empty() => self.group.copy(id),
            _ if variation.is_head() => self.fetch(id, part, Some(lane)),
            (_, bound) if is_in_vector && (bound.is_some() || self.is_lanewise(node)) => {
                let vector = self.vector(id, part);
                self.program().op(Op::Extract(lane), node.ty, &[vector])
            }
            (_, Some(parts)) => parts[part],
            (_, None) => {
                let operands =
                    node.operands.iter().map(|&it| self.scalar(it, part, lane)).collect();
                self.program().push(Node { operands, ..node.clone() })
            }
        };
        self.made.insert((id, part, Some(lane)), value);
        value
    }

    /// What the survey kept of a head value, for one lane or for a whole part.
    fn fetch(&mut self, id: Id, part: usize, lane: Option<u32>) -> Id {
        if let Some(&known) = self.fetched.get(&(id, part, lane)) {
            return known;
        }
        let (ty, start) = (self.trace.graph()[id].ty, self.starts[part]);
        self.is_unfit |=
            !buffer::can_hold(ty) || lane.is_none() && !ty.is_packed() && ty != Type::BOOL;
        let first = self.program().plus(start, lane.unwrap_or(0));
        let load = self.group.fetching(id, first, if lane.is_some() { 1 } else { self.width });
        let load = self.group.code.act_ahead(load);
        let value = self.program().convert(load, ty.element);
        self.fetched.insert((id, part, lane), value);
        value
    }

    /// Whether a vector of it comes from the survey. The head's own arithmetic is cheaper in vectors.
    fn is_surveyed(&self, id: Id) -> bool {
        let node = &self.trace.graph()[id];
        let is_step = self.trace.head.iter().any(|it| it.id() == id);
        let is_arithmetic = node.origin.is_some() && !is_step && self.is_lanewise(node);
        self.trace.variation(id).is_head() && !is_arithmetic
    }

    fn is_lanewise(&self, node: &Node) -> bool {
        let is_number = |ty: Type| ty.is_number() && !ty.is_vector();
        let is_known = node.origin.is_none() || node.traits.contains(Traits::LANEWISE);
        is_known
            && is_number(node.ty)
            && node.operands.iter().all(|&it| is_number(self.trace.graph()[it].ty))
    }
}
