//! Sorts a loop's recurrences into linear systems, and finds who reads each one's state.

use rustc_hash::FxHashSet;

use super::floats::differences;
use super::linear::{self, Linear};
use super::residues;
use super::system::{Mode, System};
use crate::plan::assumptions::template::{Order, Template};
use crate::plan::timing::{self, Timing};
use crate::plan::{Graph, Id, Machine, Op, Operator, Refusal};

/// The set-up grows with the cube of this.
const MOST_VARIABLES: usize = 8;

#[derive(Clone, Default)]
pub struct Systems {
    /// Each after those that feed it.
    pub linear: Vec<System>,
    /// If another recurrence stays serial, the reason.
    pub serial: Option<Refusal>,
}

/// Refuses a loop that has no linear system.
pub fn find(template: &mut Template, machine: Machine) -> Result<Systems, Refusal> {
    let graph = &template.program.graph;
    let is_variable =
        |id: &Id| graph[*id].op == Op::Phi && !template.problem.steps.contains_key(id);
    if graph.order.iter().any(|id| is_variable(id) && graph.feeds[id].from == *id) {
        return Err(Refusal::NotLinear);
    }
    let mut recurrences: Vec<Vec<Id>> = Vec::new();
    for members in timing::cycles(graph) {
        let through_memory = members.iter().any(|&id| graph[id].op == Op::Store);
        if through_memory || members.iter().all(is_variable) {
            return Err(match template.order {
                Order::LoadsFirst => Refusal::NotLinear,
                Order::AsWritten => Refusal::MayOverlap,
            });
        }
        let phis: Vec<_> = members.into_iter().filter(is_variable).collect();
        recurrences.extend((!phis.is_empty()).then_some(phis));
    }
    if recurrences.is_empty() {
        return Err(Refusal::NothingToSay);
    }

    let timing = Timing::new(graph, machine, &[]);
    let order = recurrences.concat();
    let (mut systems, mut serial) = (Vec::new(), None);
    for linked in link(graph, recurrences) {
        // Together they need no state until the end; apart, all but the last need every one. Floats
        // stay apart, since only one variable at a time may be undamped.
        let together =
            (linked.len() > 1).then(|| read(template, machine, &timing, linked.concat()).ok());
        let gains = |it: &System| !it.mode.uses_every_state() && !it.algebra.rounds();
        if let Some(system) = together.flatten().filter(gains) {
            systems.push(system);
            continue;
        }
        for phis in linked {
            match read(template, machine, &timing, phis) {
                Ok(system) => systems.push(system),
                Err(refusal) => serial = Some(refusal),
            }
        }
    }
    systems.sort_by_key(|system| order.iter().position(|phi| *phi == system.phis[0]));
    serial.filter(|_| systems.is_empty()).map_or(Ok(Systems { linear: systems, serial }), Err)
}

/// Gathers the recurrences that feed each other.
fn link(graph: &Graph, recurrences: Vec<Vec<Id>>) -> Vec<Vec<Vec<Id>>> {
    let mut groups: Vec<Vec<Vec<Id>>> = Vec::new();
    for phis in recurrences {
        let read = ancestors(graph, phis.iter().map(|phi| graph.feeds[phi].from), false);
        let feeds_it = |group: &Vec<Vec<Id>>| group.iter().flatten().any(|phi| read.contains(phi));
        let (feeding, others): (Vec<_>, Vec<_>) = groups.into_iter().partition(feeds_it);
        groups = others;
        groups.push(feeding.into_iter().flatten().chain([phis]).collect());
    }
    groups
}

fn read(
    template: &mut Template,
    machine: Machine,
    timing: &Timing,
    phis: Vec<Id>,
) -> Result<System, Refusal> {
    if phis.len() > MOST_VARIABLES {
        return Err(Refusal::TooLarge);
    }
    let graph = &template.program.graph;
    let next = |phi: &Id| graph.feeds[phi].from;
    let leads_to_next = ancestors(graph, phis.iter().map(next), false);
    let mut inside: FxHashSet<Id> = phis.iter().copied().collect();
    let mut cone = Vec::new();
    for &id in
        graph.order.iter().filter(|id| graph[**id].op != Op::Phi && leads_to_next.contains(id))
    {
        if graph[id].operands.iter().any(|operand| inside.contains(operand)) {
            inside.insert(id);
            cone.push(id);
        }
    }

    let is_reached = |from: FxHashSet<Id>| from.iter().any(|id| inside.contains(id));
    let conditions = || template.problem.exits.iter().map(|exit| exit.condition);
    let decides_exit = is_reached(ancestors(graph, conditions(), true));
    let others = graph.order.iter().filter_map(|id| match graph[*id].op {
        Op::Phi if !phis.contains(id) && !template.problem.steps.contains_key(id) => Some(next(id)),
        Op::Store => Some(*id),
        _ => graph[*id].has_effects().then_some(*id),
    });
    let is_read = decides_exit || is_reached(ancestors(graph, others, false));
    let pace = |phi: &Id| timing.recurrence_of(*phi).map_or(0.0, |it| timing.recurrence_cycles(it));
    let cycles = phis.iter().map(pace).fold(0.0, f64::max);

    let Linear { algebra, matrix, inputs, settles } =
        linear::read(&mut template.program, machine, &phis, &cone)?;
    let warm_up = match algebra.modulus() {
        Some(modulus) => {
            residues::warm_up(template, modulus, &phis, &cone).ok_or(Refusal::NotLinear)?
        }
        None => 0,
    };
    let has_differences = differences::are_taken(&template.program.graph, &phis, &inside, settles);
    let varies = inputs.iter().flatten().any(|term| !template.program.is_invariant(term.0));
    let mode = match (is_read, varies) {
        (false, true) => Mode::Reduce,
        (false, false) => Mode::Leap,
        (true, false) => Mode::Generate,
        (true, true) => Mode::Scan,
    };
    // Only as a sum, which needs `nsz`, does a running power have its range guarded.
    if algebra.ty.is_float() && algebra.operator == Operator::Mul && !varies {
        return Err(Refusal::NeedsFastMath);
    }
    // A loop may wait for a sum to stop changing, which regrouped it might never do.
    if decides_exit && algebra.rounds() {
        return Err(Refusal::FloatDecidesExit);
    }
    let is_identity = phis.len() == 1 && template.program.is_number(matrix[0][0], 1);
    Ok(System {
        phis,
        algebra,
        matrix,
        inputs,
        mode,
        is_identity,
        cycles,
        decides_exit,
        has_differences,
        warm_up,
    })
}

/// `roots` and all that they are computed from, in this iteration or, if `ever`, in any.
fn ancestors(graph: &Graph, roots: impl Iterator<Item = Id>, ever: bool) -> FxHashSet<Id> {
    let mut pending: Vec<Id> = roots.collect();
    let mut seen = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            let sources = graph.sources(id).filter(|source| ever || source.distance == 0);
            pending.extend(sources.map(|source| source.from));
        }
    }
    seen
}
