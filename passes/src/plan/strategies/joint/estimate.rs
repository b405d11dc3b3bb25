//! What a group's routine costs on a processor.

use rustc_hash::FxHashMap;

use crate::plan::operations::routine::{Over, Routine, Step};
use crate::plan::strategies::estimate::{busy, check_registers, once};
use crate::plan::timing::Timing;
use crate::plan::{Feed, Graph, Id, Machine, Node, Op, Refusal, Scope, tree};

/// Once the units take so many times as long as the chain, they are all that counts.
const SATURATED: f64 = 1.5;

/// In cycles, but for the size.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// For one inner iteration of the whole group, on average over the innermost loops.
    pub each: f64,
    /// Outside those: for the group, for each lane, and for each pair of lanes.
    pub once: [f64; 3],
    pub size: usize,
    /// Whether a loop still waits for its chain, so that more parts would cost little.
    pub has_idle_units: bool,
}

/// Refuses a routine that the machine has no instructions or registers for.
pub fn estimate(routine: &Routine, machine: Machine) -> Result<Estimate, Refusal> {
    let (graph, operations) = (&routine.graph, Step::operations(&routine.steps));
    if operations
        .iter()
        .any(|&id| graph[id].origin.is_none() && machine.calls_for(graph, &graph[id]))
    {
        return Err(Refusal::Emulated);
    }
    let size =
        operations.iter().filter(|&&id| machine.cost(graph, &graph[id]).unit.is_some()).count();
    let mut estimate = Estimate { size, ..Estimate::default() };
    add_overhead(&mut estimate, graph, machine, &routine.steps, 0);
    let loops = innermost(routine);
    for (graph, unrolling) in &loops {
        check_registers(graph, machine)?;
        if graph.order.iter().any(|&id| machine.may_branch_for(&graph[id])) {
            return Err(Refusal::MayBranch);
        }
        let bounds = Timing::new(graph, machine, &[]).bounds(graph, machine);
        estimate.has_idle_units |= bounds.throughput < SATURATED * bounds.recurrence;
        estimate.each += bounds.contended_cycles() / f64::from(*unrolling) / loops.len() as f64;
    }
    Ok(estimate)
}

/// An iteration of an innermost loop, as it would run without a fast path.
pub struct Serial {
    /// The cycles of its chain, and the same where LLVM may shorten that by unrolling.
    pub chain: f64,
    pub recurrence: f64,
    pub throughput: f64,
    pub operations: f64,
}

/// One for each innermost loop of a routine with one lane.
pub fn serial(routine: &Routine, machine: Machine) -> Vec<Serial> {
    let time = |(graph, unrolling): (Graph, u32)| {
        let work =
            graph.order.iter().filter(|&&id| machine.cost(&graph, &graph[id]).unit.is_some());
        let (bounds, unrolling) = (tree::bounds_after(&graph, machine), f64::from(unrolling));
        Serial {
            chain: bounds.recurrence,
            recurrence: bounds.recurrence / unrolling,
            throughput: bounds.throughput / unrolling,
            operations: work.count() as f64 / unrolling,
        }
    };
    innermost(routine).into_iter().map(time).collect()
}

/// The cycles that such a routine spends on the original's work outside its loops.
pub fn serial_rest(routine: &Routine, machine: Machine) -> f64 {
    let copies = routine.steps.iter().filter_map(|step| match step {
        Step::Do(id) => routine.graph[*id].origin.map(|_| id),
        _ => None,
    });
    busy(&routine.graph, machine, copies)
}

/// Each as a graph of its own, with how many iterations it does at a time.
fn innermost(routine: &Routine) -> Vec<(Graph, u32)> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(routine.steps.iter().rev()));
    while let Some(step) = pending.pop() {
        match step {
            Step::Repeat { over: Over::Iterations(count), phis, body, .. } if !has_loop(body) => {
                found.push((as_loop(&routine.graph, phis, &Step::operations(body)), *count));
            }
            Step::Repeat { body, .. } | Step::If { body, .. } => pending.extend(body.iter().rev()),
            _ => {}
        }
    }
    found
}

/// A graph such as is read from a loop: its nodes ascend, and all that comes from outside is given.
fn as_loop(whole: &Graph, phis: &[Id], body: &[Id]) -> Graph {
    fn outside(whole: &Graph, graph: &mut Graph, id: Id) -> Id {
        let mut node = whole[id].clone();
        // The cost of a shuffle depends on its choices.
        if node.is_constant()
            || node.op == Op::Vector && node.operands.iter().all(|&it| whole[it].is_constant())
        {
            node.operands.iter_mut().for_each(|it| *it = outside(whole, graph, *it));
            return graph.push(node);
        }
        graph.push(Node::new(Op::Input, node.ty, &[]))
    }

    let (mut graph, mut ids) = (Graph::default(), FxHashMap::default());
    graph.scope = Scope::InnermostLoop;
    graph.block_starts.push(graph.next_id());
    for &id in phis.iter().chain(body) {
        let mut node = whole[id].clone();
        for operand in &mut node.operands {
            *operand = *ids.entry(*operand).or_insert_with(|| outside(whole, &mut graph, *operand));
        }
        let new = graph.push(node);
        graph.order.push(new);
        ids.insert(id, new);
    }
    for phi in phis {
        let next = whole.feeds[phi].from;
        let from = ids.get(&next).copied().unwrap_or_else(|| outside(whole, &mut graph, next));
        graph.feeds.insert(ids[phi], Feed { from, distance: 1 });
    }
    graph
}

fn has_loop(steps: &[Step]) -> bool {
    steps.iter().any(|it| matches!(it, Step::Repeat { .. }))
}

/// `depth` is the number of loops over lanes around `steps`.
fn add_overhead(
    estimate: &mut Estimate,
    graph: &Graph,
    machine: Machine,
    steps: &[Step],
    depth: usize,
) {
    let mut own: Vec<Id> = Vec::new();
    for step in steps {
        match step {
            Step::Do(id) => own.push(*id),
            Step::Repeat { over: Over::Lanes, body, .. } => {
                add_overhead(estimate, graph, machine, body, depth + 1)
            }
            Step::Repeat { over: Over::Rest, body, .. } => {
                own.extend(Step::operations(body).repeat(2))
            }
            _ => {}
        }
    }
    estimate.once[depth] += match depth {
        0 => once(graph, machine, own.iter()),
        _ => busy(graph, machine, own.iter()).max(1.0),
    };
}
