//! Says what each phi of a loop's header does, from the cycle of the dependence graph through it.

use crate::plan::choice::admission::linear_phis;
use crate::plan::problem::Problem;
use crate::plan::timing::{self, Timing};
use crate::plan::{Graph, Id, Machine, Op, Operator, Work};

#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub kind: Kind,
    /// What an iteration takes if it waits for nothing but this phi's cycle.
    pub cycles: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It keeps its first value.
    Invariant,
    /// It holds an earlier iteration's value of something that does not depend on it.
    Delay,
    /// It moves by the same amount in each iteration.
    Induction,
    /// It gathers values, and nothing else in the loop reads it. The operator is given if every
    /// step spells it out.
    Reduction(Option<Operator>),
    /// It is part of a `state' = A * state + b` that the rebalancer can read.
    Linear,
    Recurrence,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Invariant => "invariant",
            Self::Delay => "delay",
            Self::Induction => "induction",
            Self::Reduction(_) => "reduction",
            Self::Linear => "linear recurrence",
            Self::Recurrence => "recurrence",
        }
    }
}

/// The phis of a loop's graph.
pub fn summarize(graph: &Graph, machine: Machine) -> Vec<(Id, Summary)> {
    let facts = Facts::new(graph, machine);
    let mut kinds = vec![None; graph.len()];
    for members in timing::cycles(graph) {
        let kind = facts.kind_of_cycle(&members);
        members.iter().for_each(|id| kinds[id.index()] = Some(kind));
    }
    let summary = |phi: Id| {
        let is_own_value = graph.sources(phi).any(|source| source.from == phi);
        let acyclic = if is_own_value { Kind::Invariant } else { Kind::Delay };
        let recurrence = facts.timing.recurrence_of(phi);
        let cycles = recurrence.map_or(0.0, |it| facts.timing.recurrence_cycles(it));
        (phi, Summary { kind: kinds[phi.index()].unwrap_or(acyclic), cycles })
    };
    graph.phis().iter().copied().map(summary).collect()
}

/// Has the rebalancer's algebra, which sees through any spelling, look at the plain recurrences.
pub fn refine(phis: &mut [(Id, Summary)], problem: &Problem, machine: Machine) {
    let linear = linear_phis(problem, machine);
    for (phi, summary) in phis.iter_mut().filter(|(_, it)| it.kind == Kind::Recurrence) {
        summary.kind = match linear.iter().find(|(id, _)| id == phi) {
            _ if problem.steps.contains_key(phi) => Kind::Induction,
            Some((_, true)) => Kind::Reduction(None),
            Some((_, false)) => Kind::Linear,
            None => Kind::Recurrence,
        };
    }
}

struct Facts<'a> {
    graph: &'a Graph,
    timing: Timing,
    /// Whether each node can differ between iterations.
    varies: Vec<bool>,
    /// How often the loop reads each node.
    reads: Vec<u32>,
}

impl<'a> Facts<'a> {
    fn new(graph: &'a Graph, machine: Machine) -> Self {
        let (mut varies, mut reads) = (vec![false; graph.len()], vec![0; graph.len()]);
        for &id in &graph.order {
            let node = &graph[id];
            let moves = |it: &Id| varies[it.index()] || graph[*it].op == Op::InnerResult;
            varies[id.index()] = matches!(node.op, Op::Phi | Op::Load | Op::Other(Work::Merge))
                || node.has_effects()
                || node.operands.iter().any(moves);
            graph.sources(id).for_each(|source| reads[source.from.index()] += 1);
        }
        Self { graph, timing: Timing::new(graph, machine, &[]), varies, reads }
    }

    fn kind_of_cycle(&self, members: &[Id]) -> Kind {
        let graph = self.graph;
        // Members are in program order, so a phi is first.
        let steps = &members[1..];
        let operator = self.accumulates(steps[0]);
        let Some(operator) =
            operator.filter(|_| steps.iter().all(|&id| self.accumulates(id) == operator))
        else {
            return Kind::Recurrence;
        };
        let mut inputs = steps.iter().flat_map(|&id| {
            graph[id].operands.iter().filter(move |&&operand| !self.share_cycle(id, operand))
        });
        let is_fixed = |id: &Id| !self.varies[id.index()] && graph[*id].op != Op::InnerResult;
        if operator == Operator::Add && inputs.all(is_fixed) {
            Kind::Induction
        } else if members.iter().all(|id| self.reads[id.index()] == 1) {
            Kind::Reduction(Some(operator))
        } else {
            Kind::Recurrence
        }
    }

    /// The operator with which `id` joins other values to the one that goes round its cycle.
    fn accumulates(&self, id: Id) -> Option<Operator> {
        let node = &self.graph[id];
        let mut carried =
            (0..node.operands.len()).filter(|&at| self.share_cycle(id, node.operands[at]));
        let position = carried.next().filter(|_| carried.next().is_none())?;
        match (node.op, position) {
            (Op::Join(operator), _) => Some(operator),
            (Op::Sub | Op::Address { .. }, 0) | (Op::MulAdd, 2) => Some(Operator::Add),
            _ => None,
        }
    }

    fn share_cycle(&self, member: Id, other: Id) -> bool {
        self.timing.recurrence_of(member) == self.timing.recurrence_of(other)
    }
}
