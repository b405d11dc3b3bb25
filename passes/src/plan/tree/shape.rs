//! Tries the shapes of one tree and keeps the best.

use super::chain::Tree;
use super::rewrite::{Gain, Rewrite};
use super::setting::Setting;
use super::shaper::{Shaper, Timed};
use super::{erosion, guard, place, polynomial};
use crate::plan::timing::Timing;
use crate::plan::{Graph, Id, Machine, Refusal, Time, Usage};

/// The cycles that a shape must save for each operation that it adds, since the caller may be
/// waiting on throughput instead.
const PRICE_OF_OPERATION: f64 = 1.5;

/// A shape that has been added to the graph.
struct Shape {
    result: Timed,
    guard: Option<Id>,
    score: f64,
}

/// The best rewrite of `tree` within `effort`, and when its result arrives.
pub fn reshape(
    setting: Setting,
    graph: &mut Graph,
    timing: &Timing,
    tree: &Tree,
    effort: u32,
) -> Result<(Rewrite, Time), Refusal> {
    let machine = setting.machine;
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
    let pins = erosion::pins(setting, graph, timing, tree);
    let limits = limits(machine, graph, timing, tree, effort);

    let first = graph.next_id();
    let build = |graph: &mut Graph, limit: u32| {
        graph.truncate(first);
        let mut shaper = Shaper::unpinned(graph, tree, machine, timing);
        shaper.pins = pins;
        let (result, power) = polynomial::build(&mut shaper, limit);
        let guard = guard::condition(&mut shaper, result, power).ok()?;
        (!shaper.calls()).then_some(())?;
        // A loop's bounds tell afterwards whether it has room for a guard.
        let is_priced = guard.is_none() || !setting.judges_loop(shaper.graph);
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
