//! What a fast path of one stage costs on a processor.

use super::fast_path::FastPath;
use super::layout::Layout;
use crate::plan::timing::Timing;
use crate::plan::{Graph, Id, Machine, Refusal, Usage, tree};

/// The cycles that a set-up or a join waits on latency, for each cycle that it keeps a unit busy.
const SERIAL_SLOWDOWN: f64 = 2.0;
/// The registers that a block needs besides those that it carries.
const SCRATCH_REGISTERS: u32 = 3;

/// In cycles, but for the size.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub layout: Layout,
    /// For each iteration.
    pub each: f64,
    /// For the guards, the set-up and the join.
    pub once: f64,
    /// What a long run has spent if it then declines; none if it cannot.
    pub wasted: Option<f64>,
    pub size: usize,
}

/// Refuses a fast path that the machine has no instructions or registers for.
pub fn estimate(path: FastPath, machine: Machine) -> Result<Estimate, Refusal> {
    check_lowering(&path, machine)?;
    let (stage, size) = (&path.stages[0], path.size());
    let is_computed = |id: &&Id| !path.is_folded[id.index()];
    let guards = || path.guards.iter().flat_map(|test| &test.operations).filter(is_computed);
    let ahead = || guards().chain(stage.setup.iter().filter(is_computed));
    let once = once(&path.graph, machine, ahead().chain(&stage.join).chain(&path.epilogue));
    // The original's chain starts while these are still under way, so only their slots count.
    let wasted = match path.often_gives_up() {
        true => Some(busy(&path.graph, machine, ahead().chain(&stage.body))),
        false => (path.guards.len() > 1).then(|| busy(&path.graph, machine, guards())),
    };

    let (layout, body) = (stage.layout, stage.body.clone());
    let mut graph = path.graph;
    graph.order = body;
    check_registers(&graph, machine)?;
    // A recurrence that stays serial may yet get trees.
    let cycles = match layout.iterations {
        1 => tree::bounds_after(&graph, machine).cycles(),
        _ => Timing::new(&graph, machine, &[]).bounds(&graph, machine).contended_cycles(),
    };
    let each = cycles / f64::from(layout.iterations);
    Ok(Estimate { layout, each, once, wasted, size })
}

/// Refuses operations of which the back end would make a new call, or a branch on data.
fn check_lowering(path: &FastPath, machine: Machine) -> Result<(), Refusal> {
    let graph = &path.graph;
    let mut new =
        path.operations().filter(|&id| graph[id].origin.is_none() && !path.is_folded[id.index()]);
    if new.any(|id| machine.calls_for(graph, &graph[id])) {
        return Err(Refusal::Emulated);
    }
    let mut bodies = path.stages.iter().flat_map(|stage| &stage.body);
    if bodies.any(|&id| machine.may_branch_for(&graph[id])) {
        Err(Refusal::MayBranch)
    } else {
        Ok(())
    }
}

pub fn check_registers(graph: &Graph, machine: Machine) -> Result<(), Refusal> {
    let mut filled = [0.0; 2];
    for ty in graph.phis().iter().map(|&phi| graph[phi].ty) {
        let room = machine.registers_for(ty).saturating_sub(SCRATCH_REGISTERS).max(1);
        filled[usize::from(ty.is_vector() || ty.is_float())] += 1.0 / f64::from(room);
    }
    if filled.iter().any(|&share| share > 1.001) { Err(Refusal::Registers) } else { Ok(()) }
}

/// The cycles of code that runs once.
pub fn once<'a>(
    graph: &Graph,
    machine: Machine,
    code: impl Iterator<Item = &'a Id> + Clone,
) -> f64 {
    let mut ready = vec![0; graph.len()];
    for &id in code.clone() {
        let start =
            graph[id].operands.iter().map(|operand| ready[operand.index()]).fold(0, u32::max);
        ready[id.index()] = start + u32::from(machine.cost(graph, &graph[id]).latency);
    }
    let longest_path = ready.into_iter().fold(0, u32::max);
    (SERIAL_SLOWDOWN * busy(graph, machine, code)).max(longest_path.into())
}

/// The cycles for which code keeps the busiest unit busy.
pub fn busy<'a>(graph: &Graph, machine: Machine, code: impl Iterator<Item = &'a Id>) -> f64 {
    let mut usage = Usage::default();
    code.for_each(|&id| usage.add(&graph[id], machine.cost(graph, &graph[id])));
    machine.throughput(&usage)
}
