//! Adds the operations of one shape to a graph.

use rustc_hash::FxHashSet;

use super::chain::Tree;
use super::erosion::Pins;
use crate::plan::timing::{ALWAYS, Timing};
use crate::plan::{Flags, Graph, Id, Machine, Node, Op, Time, Traits, Type, Usage};

/// Adds one shape's operations to the graph, timing them as it goes.
pub struct Shaper<'a> {
    pub graph: &'a mut Graph,
    pub tree: &'a Tree,
    pub machine: Machine<'a>,
    timing: &'a Timing,
    pub pins: Pins,
    flags: Flags,
    first: Id,
    pub usage: Usage,
    /// The new operations that LLVM will fold to constants.
    folded: FxHashSet<Id>,
}

/// A value and when it arrives.
#[derive(Clone, Copy, Debug)]
pub struct Timed {
    pub id: Id,
    pub ready: Time,
}

impl<'a> Shaper<'a> {
    pub fn unpinned(
        graph: &'a mut Graph,
        tree: &'a Tree,
        machine: Machine<'a>,
        timing: &'a Timing,
    ) -> Self {
        let (first, flags) = (graph.next_id(), tree.flags & tree.operator.surviving_flags());
        let (pins, usage, folded) = Default::default();
        Self { graph, tree, machine, timing, pins, flags, first, usage, folded }
    }

    /// A value that the old tree read.
    pub fn leaf(&self, id: Id) -> Timed {
        Timed { id, ready: self.timing.arrival(self.graph, id, self.tree.root) }
    }

    pub fn constant(&mut self, op: Op) -> Timed {
        Timed { id: self.graph.push(Node::new(op, self.tree.ty, &[])), ready: ALWAYS }
    }

    /// The absolute value of a float.
    pub fn magnitude(&mut self, value: Timed) -> Timed {
        match self.graph[value.id].float_value() {
            Some(known) => self.constant(Op::float(known.abs())),
            None => self.push_typed(Op::Abs, self.tree.ty, &[value]),
        }
    }

    /// The latency of `op` on two or three values of the tree's type.
    pub fn latency(&self, op: Op) -> Time {
        let node = Node::new(op, self.tree.ty, &[self.tree.root; 2]);
        self.machine.cost(self.graph, &node).latency.into()
    }

    /// Adds an operation of the tree.
    pub fn push(&mut self, op: Op, operands: &[Timed]) -> Timed {
        let is_recent = |after| operands.iter().any(|operand| operand.ready > after);
        let is_carried = self.pins.carried_after.is_some_and(is_recent);
        let mut operands: smallvec::SmallVec<[Timed; 3]> = operands.into();
        if op == Op::Join(self.tree.operator) || op == Op::Sub {
            for operand in &mut operands {
                if self.needs_pin(*operand, is_carried) {
                    *operand = self.push_typed(Op::Pin, self.tree.ty, &[*operand]);
                }
            }
        }
        self.push_typed(op, self.tree.ty, &operands)
    }

    /// Adds an operation that is never pinned and may be of another type.
    pub fn push_typed(&mut self, op: Op, ty: Type, operands: &[Timed]) -> Timed {
        let mut node = Node::new(op, ty, &[]);
        node.operands.extend(operands.iter().map(|operand| operand.id));
        if node.operator().is_some() && ty == self.tree.ty {
            node.flags = self.flags;
        }
        node.traits = self.graph[self.tree.root].traits & Traits::CONDITIONAL;
        let mut ready = operands.iter().map(|operand| operand.ready).fold(ALWAYS, Time::max);
        if ready != ALWAYS {
            let cost = self.machine.cost(self.graph, &node);
            self.usage.add(&node, cost);
            ready += Time::from(cost.latency);
        } else if node.operands.iter().all(|&id| self.is_constant(id)) {
            self.folded.insert(self.graph.next_id());
        }
        Timed { id: self.graph.push(node), ready }
    }

    /// Whether the target makes one instruction of a multiplication and an add of this tree.
    pub fn fuses(&self) -> bool {
        let contracts = self.tree.ty.is_float() && self.tree.flags.contains(Flags::CONTRACT);
        contracts && self.machine.fuses_multiply_add()
    }

    pub fn is_constant(&self, id: Id) -> bool {
        self.graph[id].is_constant() || self.folded.contains(&id)
    }

    /// The operations so far that are computed at run time.
    pub fn operations(&self) -> impl Iterator<Item = Id> {
        self.first.until(self.graph.next_id()).filter(|&id| !self.is_constant(id))
    }

    /// Whether a new operation would become a call.
    pub fn calls(&self) -> bool {
        self.operations().any(|id| self.machine.calls_for(self.graph, &self.graph[id]))
    }

    fn needs_pin(&self, operand: Timed, is_carried: bool) -> bool {
        let node = &self.graph[operand.id];
        let is_partial = operand.id >= self.first && node.operator() == Some(self.tree.operator);
        let has_constant = || node.operands.iter().any(|&id| self.is_constant(id));
        is_partial
            && operand.ready != ALWAYS
            && (is_carried || self.pins.constant && has_constant())
    }
}
