//! When each value of a graph arrives, and what bounds the speed of the whole.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::hardware::Time;
use super::machine::{Cost, Machine, Usage};
use crate::plan::{Flags, Graph, Id, Node, Op, Operator, Scope, Work};

/// The arrival of what costs no time: constants and, in a loop, invariants.
pub const ALWAYS: Time = Time::MIN / 4;
/// Added to the arrival of values on a recurrence. Out-of-order execution runs everything else
/// ahead, so they are the latest of all.
const CARRIED: Time = Time::MAX / 4;
/// The guess for when an inner loop ends.
const INNER_LOOP: Time = 50;
/// Recurrences are timed over a multiple of this many iterations, which the common periods divide.
const PERIOD: usize = 12;

pub struct Timing {
    costs: Vec<Cost>,
    /// The arrival within one pass through the code.
    path: Vec<Time>,
    /// Empty for code that is not a loop.
    on_cycle: Vec<Option<OnCycle>>,
    /// The cycles an iteration of each recurrence.
    recurrences: Vec<f64>,
}

#[derive(Clone, Copy)]
struct OnCycle {
    recurrence: usize,
    /// The steady-state arrival, counting only the recurrence's own operations.
    arrival: Time,
}

/// Lower bounds on the cycles that one iteration takes.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub recurrence: f64,
    pub throughput: f64,
    /// From the longest path, of which only as many overlap as fit the instruction window.
    pub overlap: f64,
}

impl Timing {
    /// Times `graph`, with each of `delays` added to the latency of its operation.
    pub fn new(graph: &Graph, machine: Machine, delays: &[(Id, Time)]) -> Self {
        let mut costs = costs(graph, machine);
        for &(id, delay) in delays {
            let latency = &mut costs[id.index()].latency;
            *latency = latency.saturating_add(delay.try_into().unwrap_or(u16::MAX));
        }
        let path = vec![0; graph.len()];
        let mut timing = Self { costs, path, on_cycle: Vec::new(), recurrences: Vec::new() };
        if graph.scope != Scope::Straight {
            timing.on_cycle = vec![None; graph.len()];
            for members in cycles(graph) {
                timing.time_recurrence(graph, machine, &members);
            }
        }
        let mut last_call = 0;
        for &id in &graph.order {
            timing.update(graph, id);
            if machine.hardware.is_some() && graph[id].op == Op::Other(Work::Call) {
                // Calls are too long to overlap, so their results come in program order.
                last_call = timing.path[id.index()].max(last_call + timing.latency(id));
                timing.path[id.index()] = last_call;
            }
        }
        timing
    }

    pub fn cost(&self, id: Id) -> Cost {
        self.costs[id.index()]
    }

    /// The recurrence that `id` is part of, as a number that its other members share.
    pub fn recurrence_of(&self, id: Id) -> Option<usize> {
        self.on_cycle(id).map(|on_cycle| on_cycle.recurrence)
    }

    /// The cycles that an iteration of this recurrence takes.
    pub fn recurrence_cycles(&self, recurrence: usize) -> f64 {
        self.recurrences[recurrence]
    }

    /// When `value` arrives, as its consumer `user` sees it.
    pub fn arrival(&self, graph: &Graph, value: Id, user: Id) -> Time {
        match self.on_cycle(value) {
            Some(on_cycle) if Some(on_cycle.recurrence) == self.recurrence_of(user) => {
                CARRIED + on_cycle.arrival
            }
            _ => self.path_arrival(graph, value),
        }
    }

    /// Records that a new computation of `id` has it ready at `arrival`.
    pub fn set_arrival(&mut self, id: Id, arrival: Time) {
        match self.on_cycle.get_mut(id.index()) {
            Some(Some(on_cycle)) => on_cycle.arrival = arrival - CARRIED,
            _ => self.path[id.index()] = arrival.max(0),
        }
    }

    /// Times `id` again from its operands.
    pub fn update(&mut self, graph: &Graph, id: Id) {
        if graph[id].op == Op::Other(Work::Call) && self.path[id.index()] > 0 {
            return;
        }
        let now = || graph.sources(id).filter(|source| source.distance == 0);
        let start = now().map(|source| self.path_arrival(graph, source.from)).fold(0, Time::max);
        self.path[id.index()] = start + self.latency(id);
        if self.on_cycle(id).is_some() && graph.sources(id).all(|source| source.distance == 0) {
            let start = now().map(|source| self.arrival(graph, source.from, id)).fold(0, Time::max);
            self.set_arrival(id, start + self.latency(id));
        }
    }

    /// The bounds on an iteration of the loop.
    pub fn bounds(&self, graph: &Graph, machine: Machine) -> Bounds {
        let usage = self.usage(graph, &graph.order);
        let window = machine.hardware.map_or(f64::INFINITY, |hardware| hardware.window.into());
        let path = graph.order.iter().map(|id| self.path[id.index()]).fold(0, Time::max);
        Bounds {
            recurrence: self.recurrences.iter().copied().fold(0.0, f64::max),
            throughput: machine.throughput(&usage),
            overlap: path as f64 * (usage.operations / window).min(1.0),
        }
    }

    pub fn usage(&self, graph: &Graph, operations: &[Id]) -> Usage {
        let mut usage = Usage::default();
        operations.iter().for_each(|&id| usage.add(&graph[id], self.cost(id)));
        usage
    }

    /// The longest path through `operations`, which ascend, if all else has arrived.
    pub fn span(&self, graph: &Graph, operations: &[Id]) -> Time {
        let (Some(first), Some(last)) = (operations.first(), operations.last()) else { return 0 };
        let mut done = vec![0; last.index() - first.index() + 1];
        for &id in operations {
            let earlier =
                graph[id].operands.iter().filter(|operand| (*first..id).contains(operand));
            let start = earlier.map(|id| done[id.index() - first.index()]).fold(0, Time::max);
            done[id.index() - first.index()] = start + self.latency(id);
        }
        done.into_iter().fold(0, Time::max)
    }

    fn latency(&self, id: Id) -> Time {
        self.cost(id).latency.into()
    }

    fn on_cycle(&self, id: Id) -> Option<OnCycle> {
        self.on_cycle.get(id.index()).copied().flatten()
    }

    fn path_arrival(&self, graph: &Graph, id: Id) -> Time {
        match graph[id].op {
            Op::Input if graph.scope == Scope::Straight => 0,
            Op::Input | Op::Int(_) | Op::Float(_) => ALWAYS,
            Op::InnerResult => INNER_LOOP,
            _ => self.path[id.index()],
        }
    }

    /// Runs the recurrence until it settles, with unlimited units, and measures its pace.
    fn time_recurrence(&mut self, graph: &Graph, machine: Machine, members: &[Id]) {
        let recurrence = self.recurrences.len();
        for (place, id) in members.iter().enumerate() {
            self.on_cycle[id.index()] = Some(OnCycle { recurrence, arrival: place as Time });
        }
        let mut edges = Vec::new();
        for (to, &id) in members.iter().enumerate() {
            for (place, source) in graph.sources(id).enumerate() {
                let from = self.on_cycle(source.from).filter(|from| from.recurrence == recurrence);
                let latency = self.latency(id) - machine.head_start(&graph[id], place);
                let distance = source.distance as usize;
                edges.extend(from.map(|from| (from.arrival as usize, to, distance, latency)));
            }
        }
        let depth: usize = edges.iter().map(|edge| edge.2).sum();
        let measured = if depth == 1 { 1 } else { depth.min(2 * PERIOD).next_multiple_of(PERIOD) };
        let latencies: Vec<_> = members.iter().map(|&id| self.latency(id)).collect();
        let mut history = vec![latencies; 2 * measured + 1];
        for iteration in 0..history.len() {
            for &(from, to, distance, latency) in &edges {
                if let Some(earlier) = iteration.checked_sub(distance) {
                    let done = history[earlier][from] + latency;
                    history[iteration][to] = history[iteration][to].max(done);
                }
            }
        }
        let (before, last) = (&history[measured], &history[2 * measured]);
        let pace = last.iter().zip(before).map(|(last, before)| last - before).fold(0, Time::max);
        self.recurrences.push(pace as f64 / measured as f64);
        for (id, &arrival) in members.iter().zip(last) {
            self.on_cycle[id.index()] = Some(OnCycle { recurrence, arrival });
        }
    }
}

impl Bounds {
    pub fn cycles(self) -> f64 {
        self.recurrence.max(self.throughput).max(self.overlap)
    }

    /// A closer guess. Where two bounds are near each other, neither is reached: the chain has to
    /// wait for units.
    pub fn contended_cycles(self) -> f64 {
        (self.recurrence.powi(3) + self.throughput.powi(3)).cbrt().max(self.overlap)
    }
}

/// The recurrences of a loop: the sets of operations that depend on each other, each in program
/// order.
pub fn cycles(graph: &Graph) -> Vec<Vec<Id>> {
    // Only what leads to a feed can be on a cycle.
    let mut is_carried = vec![false; graph.len()];
    graph.feeds.values().for_each(|feed| is_carried[feed.from.index()] = true);
    for &id in graph.order.iter().rev() {
        if is_carried[id.index()] {
            graph.sources(id).for_each(|source| is_carried[source.from.index()] = true);
        }
    }
    let mut places = vec![None; graph.len()];
    let mut edges = DiGraph::<Id, ()>::with_capacity(graph.order.len(), 2 * graph.order.len());
    for &id in graph.order.iter().filter(|id| is_carried[id.index()]) {
        places[id.index()] = Some(edges.add_node(id));
    }
    for to in edges.node_indices() {
        for from in graph.sources(edges[to]).filter_map(|source| places[source.from.index()]) {
            edges.add_edge(from, to, ());
        }
    }
    let components = kosaraju_scc(&edges).into_iter().rev().filter(|members| members.len() > 1);
    components
        .map(|mut members| {
            members.sort();
            members.iter().map(|&place| edges[place]).collect()
        })
        .collect()
}

/// Each operation's cost, with the multiplications that the back end will fuse made free.
fn costs(graph: &Graph, machine: Machine) -> Vec<Cost> {
    let mut costs = vec![Cost::default(); graph.len()];
    let contracts = |node: &Node| node.ty.is_float() && node.flags.contains(Flags::CONTRACT);
    for &id in &graph.order {
        let node = &graph[id];
        costs[id.index()] = machine.cost(graph, node);
        let is_sum = matches!(node.op, Op::Join(Operator::Add) | Op::Sub);
        if !(is_sum && contracts(node) && machine.fuses_multiply_add()) {
            continue;
        }
        let fusable = |product: &Node| {
            product.op == Op::Join(Operator::Mul) && product.has_one_use() && contracts(product)
        };
        if let Some(product) = node.operands.iter().find(|&&operand| fusable(&graph[operand])) {
            costs[product.index()] = Cost::default();
            costs[id.index()] = machine.cost(graph, &Node { op: Op::MulAdd, ..node.clone() });
        }
    }
    costs
}
