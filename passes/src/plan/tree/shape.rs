//! Tries the shapes of one tree and keeps the best.

use rustc_hash::FxHashSet;

use super::erosion::{self, Pins};
use super::{Gain, Planner, Rewrite, Tree, guard, place, polynomial};
use crate::plan::machine::Usage;
use crate::plan::timing::{ALWAYS, Timing};
use crate::plan::{Flags, Graph, Id, Machine, Node, Op, Refusal, Time, Traits, Type};

/// The cycles that a shape must save for each operation that it adds, since the caller may be
/// waiting on throughput instead.
const PRICE_OF_OPERATION: f64 = 1.5;

/// Adds one shape's operations to the graph, timing them as it goes.
pub struct Shaper<'a> {
    pub graph: &'a mut Graph,
    pub tree: &'a Tree,
    pub machine: Machine<'a>,
    timing: &'a Timing,
    pins: Pins,
    flags: Flags,
    first: Id,
    usage: Usage,
    /// The new operations that LLVM will fold to constants.
    folded: FxHashSet<Id>,
}

/// A value and when it arrives.
#[derive(Clone, Copy, Debug)]
pub struct Timed {
    pub id: Id,
    pub ready: Time,
}

/// A shape that has been added to the graph.
struct Shape {
    result: Timed,
    guard: Option<Id>,
    score: f64,
}

/// The best rewrite of `tree` within `effort`, and when its result arrives.
pub fn reshape(
    planner: &Planner,
    graph: &mut Graph,
    timing: &Timing,
    tree: &Tree,
    effort: u32,
) -> Result<(Rewrite, Time), Refusal> {
    let machine = planner.machine;
    let arrivals = || tree.leaves().map(|id| timing.arrival(graph, id, tree.root).max(0));
    let (earliest, latest) = (arrivals().min().unwrap_or(0), arrivals().max().unwrap_or(0));
    let old_usage = timing.usage(graph, &tree.interior);
    // Cycles after the last term; the operations need their units however they are grouped.
    let score = |ready: Time, usage: &Usage, is_priced: bool| {
        let price = if is_priced && machine.hardware.is_some() { PRICE_OF_OPERATION } else { 0.01 };
        let busy = (earliest - latest) as f64 + machine.throughput(usage);
        busy.max((ready.max(0) - latest) as f64)
            + price * (usage.operations - old_usage.operations).max(0.0)
    };
    let old_ready = timing.arrival(graph, tree.root, tree.root);
    let pins = erosion::pins(planner, graph, timing, tree);
    let limits = limits(machine, graph, timing, tree, effort);

    let first = graph.next_id();
    let build = |graph: &mut Graph, limit: u32| {
        graph.truncate(first);
        let mut shaper = Shaper { pins, ..Shaper::unpinned(graph, tree, machine, timing) };
        let (result, power) = polynomial::build(&mut shaper, limit);
        let guard = guard::condition(&mut shaper, result, power).ok()?;
        (!shaper.calls()).then_some(())?;
        // A loop's bounds tell afterwards whether it has room for a guard.
        let is_priced = guard.is_none() || !planner.judges_loop(shaper.graph);
        Some(Shape { result, guard, score: score(result.ready, &shaper.usage, is_priced) })
    };
    let mut best = None;
    let mut target = score(old_ready, &old_usage, true) - 0.5;
    let mut last = None;
    for limit in limits {
        last = build(graph, limit).map(|shape| (limit, shape));
        if let Some((_, shape)) = last.as_ref().filter(|(_, shape)| shape.score < target) {
            (best, target) = (Some(limit), shape.score);
        }
    }
    let shape = match (best, last) {
        (Some(best), Some((limit, shape))) if best == limit => Some(shape),
        (best, _) => best.and_then(|limit| build(graph, limit)),
    };
    let placed = shape.ok_or(Refusal::AlreadyShort).and_then(|shape| {
        let nodes = first..graph.next_id();
        let places = place::place(graph, machine, tree, nodes.clone())?;
        let after_last = |ready: Time| (ready - latest).max(0) as f64;
        let (before, after) = (after_last(old_ready), after_last(shape.result.ready));
        let gain = Gain { before, after, per_iteration: false };
        let rewrite = Rewrite { nodes, places, result: shape.result.id, guard: shape.guard, gain };
        Ok((rewrite, shape.result.ready))
    });
    placed.inspect_err(|_| graph.truncate(first))
}

/// The caps worth trying on the tree's open partial results and on its powers, ascending.
fn limits(machine: Machine, graph: &Graph, timing: &Timing, tree: &Tree, effort: u32) -> Vec<u32> {
    let useful = if !tree.factors.is_empty() {
        tree.factors.len() as u32
    } else if machine.hardware.is_none() {
        return vec![u32::MAX];
    } else {
        let units = machine.parallelism(timing.cost(tree.root));
        let registers = machine.registers_for(graph[tree.root].ty) / 2;
        units.min(tree.term_count() as u32 / 2).next_power_of_two().min(registers)
    };
    let highest = useful.min(effort).max(1);
    let doubling = (0..highest.ilog2()).map(|exponent| 1 << exponent);
    let mut limits: Vec<u32> = doubling.chain([1 << highest.ilog2(), highest]).collect();
    limits.dedup();
    limits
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
    fn calls(&self) -> bool {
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
