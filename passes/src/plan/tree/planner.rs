//! Decides which trees of a block or of a loop change.

use log::debug;
use rustc_hash::FxHashMap;

use super::chain::Tree;
use super::find::{self, FEWEST_TERMS, find};
use super::place::Place;
use super::rewrite::{Gain, Verdict};
use super::setting::Setting;
use super::{erosion, shape};
use crate::plan::timing::{Bounds, Timing};
use crate::plan::{Downstream, Graph, Id, Machine, Node, Op, Refusal, Time, Work};

/// A loop must get this much faster for its trees to change: the model is not exact.
const MARGIN: f64 = 0.92;
/// A block's trees must save this share of its longest path.
const LEAST_SHARE: f64 = 0.05;
/// The caps on a tree's width and on a polynomial's powers that are tried for a loop. Wider
/// shapes are shorter but can cost more operations.
const EFFORTS: [u32; 4] = [1, 2, 4, u32::MAX];

/// Decides each of `trees`, which ascend by root. New operations are added to `graph`, but not to
/// its order.
pub fn plan(
    graph: &mut Graph,
    trees: &[Tree],
    machine: Machine,
    downstream: Downstream,
) -> Vec<Verdict> {
    let planner = Planner { trees, machine, downstream };
    if planner.setting().judges_loop(graph) {
        planner.plan_loop(graph)
    } else {
        planner.plan_blocks(graph)
    }
}

/// The bounds on the loop once [`plan`] has done what it can.
pub fn bounds_after(graph: &Graph, machine: Machine) -> Bounds {
    let trees = find(graph, machine);
    let planner = Planner { trees: &trees, machine, downstream: Downstream::default() };
    let mut graph = graph.clone();
    let verdicts = planner.plan_loop(&mut graph);
    planner.bounds_with(&graph, &verdicts)
}

#[derive(Clone, Copy)]
struct Planner<'a> {
    trees: &'a [Tree],
    machine: Machine<'a>,
    downstream: Downstream,
}

impl Planner<'_> {
    fn setting(&self) -> Setting<'_> {
        Setting { machine: self.machine, downstream: self.downstream }
    }

    /// Changes the trees of each block that waits on latency, if together they shorten it enough.
    fn plan_blocks(&self, graph: &mut Graph) -> Vec<Verdict> {
        let timing = self.time(graph);
        let mut spans = FxHashMap::default();
        let mut verdicts = self.reshape_all(graph, timing, u32::MAX, |graph, timing, tree| {
            if self.downstream.back_end
                && self.machine.hardware.is_some()
                && tree.term_count() == FEWEST_TERMS
                && tree.factors.is_empty()
            {
                return Err(Refusal::LeftToBackEnd);
            }
            let block = graph.block_of(tree.root);
            let span = spans.entry(block).or_insert_with(|| self.span(graph, timing, block));
            span.map(|_| ()).ok_or(Refusal::ThroughputBound)
        });
        let mut first = 0;
        for trees in self.trees.chunk_by(|a, b| graph.block_of(a.root) == graph.block_of(b.root)) {
            let verdicts = &mut verdicts[first..first + trees.len()];
            first += trees.len();
            let saved: f64 =
                verdicts.iter().flatten().map(|it| it.gain.before - it.gain.after).sum();
            let span = spans.get(&graph.block_of(trees[0].root)).copied().flatten();
            if span.is_some_and(|span| saved < LEAST_SHARE * span) {
                verdicts
                    .iter_mut()
                    .filter(|it| it.is_ok())
                    .for_each(|it| *it = Err(Refusal::NotCritical));
            }
        }
        verdicts
    }

    /// The cycles that a block waits on its longest path; none if it is busy for as long.
    fn span(&self, graph: &Graph, timing: &Timing, block: Id) -> Option<f64> {
        if self.machine.hardware.is_none() {
            return Some(0.0);
        }
        let rest = &graph.order[graph.order.partition_point(|&id| id < block)..];
        let operations = &rest[..rest.partition_point(|&id| graph.block_of(id) == block)];
        let throughput = self.machine.throughput(&timing.usage(graph, operations));
        Some(timing.span(graph, operations) as f64).filter(|span| throughput < MARGIN * span)
    }

    /// Changes the trees together, at the least effort that makes the whole loop fastest.
    fn plan_loop(&self, graph: &mut Graph) -> Vec<Verdict> {
        let before = self.time(graph).bounds(graph, self.machine);
        debug!("a loop of {} operations: {before:?}", graph.order.len());
        let waits = before.throughput < MARGIN * before.cycles();
        // The vectorisers get the first try at all that is not on a recurrence.
        let overlap_matters = before.throughput < before.overlap && !self.downstream.vectorizers;
        let select = |graph: &Graph, timing: &Timing, tree: &Tree| {
            let pace = timing.recurrence_of(tree.root).map(|id| timing.recurrence_cycles(id));
            match pace {
                _ if !waits => Err(Refusal::ThroughputBound),
                _ if self.downstream.vectorizers && may_vectorize(graph, timing, tree) => {
                    Err(Refusal::NotCritical)
                }
                Some(pace) if pace > before.throughput => Ok(()),
                _ if overlap_matters => Ok(()),
                _ => Err(Refusal::NotCritical),
            }
        };

        let mut best = None;
        let mut target = MARGIN * before.cycles();
        let mut refusals = Vec::new();
        // Three terms have the same shapes at any effort.
        let has_choice =
            self.trees.iter().any(|it| it.term_count() > FEWEST_TERMS || !it.factors.is_empty());
        for effort in EFFORTS.into_iter().take(if has_choice { EFFORTS.len() } else { 1 }) {
            let mut trial = graph.clone();
            let verdicts = self.reshape_all(&mut trial, self.time(graph), effort, select);
            let may_change = |it: &Verdict| {
                matches!(it, Ok(_) | Err(Refusal::AlreadyShort | Refusal::Registers))
            };
            if !verdicts.iter().any(may_change) {
                return verdicts;
            }
            let after = self.bounds_with(&trial, &verdicts);
            debug!("at effort {effort}: {after:?}");
            let is_busy = after.throughput >= after.cycles();
            let reason = if is_busy { Refusal::ThroughputBound } else { Refusal::NotCritical };
            let refuse = |verdict: &Verdict| Err(verdict.as_ref().err().copied().unwrap_or(reason));
            refusals = verdicts.iter().map(refuse).collect();
            if after.cycles() < target {
                target = after.cycles().min(after.cycles() * MARGIN + 0.25);
                best = Some((trial, verdicts, after));
            }
        }
        let Some((trial, mut verdicts, after)) = best else { return refusals };
        *graph = trial;
        for rewrite in verdicts.iter_mut().flatten() {
            let (before, after) = (before.cycles(), after.cycles());
            rewrite.gain = Gain { before, after, per_iteration: true };
        }
        verdicts
    }

    /// The timing of the code as the back end would leave it.
    fn time(&self, graph: &Graph) -> Timing {
        let timing = Timing::new(graph, self.machine, &[]);
        let delay = |tree: &Tree| (tree.root, erosion::delay(self.setting(), graph, &timing, tree));
        let delays: Vec<(Id, Time)> = self.trees.iter().map(delay).filter(|it| it.1 > 0).collect();
        if delays.is_empty() { timing } else { Timing::new(graph, self.machine, &delays) }
    }

    /// Reshapes the selected trees in program order, so that each sees the gains before it.
    fn reshape_all(
        &self,
        graph: &mut Graph,
        mut timing: Timing,
        effort: u32,
        mut select: impl FnMut(&Graph, &Timing, &Tree) -> Result<(), Refusal>,
    ) -> Vec<Verdict> {
        let mut timed = 0;
        let mut reshape = |tree: &Tree| {
            while graph.order.get(timed).is_some_and(|&id| id <= tree.root) {
                timing.update(graph, graph.order[timed]);
                timed += 1;
            }
            find::check(tree, graph, self.machine)?;
            select(graph, &timing, tree)?;
            let (rewrite, arrival) = shape::reshape(self.setting(), graph, &timing, tree, effort)?;
            timing.set_arrival(tree.root, arrival);
            Ok(rewrite)
        };
        self.trees.iter().map(&mut reshape).collect()
    }

    /// The bounds on the loop if the verdicts were carried out.
    fn bounds_with(&self, graph: &Graph, verdicts: &[Verdict]) -> Bounds {
        let mut changed = graph.clone();
        let mut replacements = vec![None; graph.len()];
        let mut kept = Vec::new();
        for (tree, verdict) in self.trees.iter().zip(verdicts) {
            let Ok(rewrite) = verdict else {
                kept.push(tree.clone());
                continue;
            };
            tree.interior.iter().for_each(|id| replacements[id.index()] = Some(Vec::new()));

            let mut inside = Vec::new();
            for (id, place) in rewrite.steps() {
                match place {
                    Place::Before(_) => inside.push(id),
                    Place::BeforeLoop => changed[id] = Node::new(Op::Input, graph[id].ty, &[]),
                }
            }
            inside.push(tree.root);
            replacements[tree.root.index()] = Some(inside);
            changed[tree.root] = Node::new(Op::Other(Work::Free), tree.ty, &[rewrite.result]);
        }
        let replace = |&id: &Id| replacements[id.index()].take().unwrap_or_else(|| vec![id]);
        changed.order = graph.order.iter().flat_map(replace).collect();
        Planner { trees: &kept, ..*self }.time(&changed).bounds(&changed, self.machine)
    }
}

/// Whether the loop vectoriser might make lanes of the tree: it can unless the tree is on a
/// recurrence that does more than accumulate.
fn may_vectorize(graph: &Graph, timing: &Timing, tree: &Tree) -> bool {
    let Some(recurrence) = timing.recurrence_of(tree.root) else { return true };
    let mut members =
        graph.order.iter().filter(|&&id| timing.recurrence_of(id) == Some(recurrence));
    members.all(|&id| {
        let node = &graph[id];
        let on_cycle = |operand: &Id| timing.recurrence_of(*operand) == Some(recurrence);
        match node.op {
            Op::Phi => graph[graph.feeds[&id].from].op != Op::Phi,
            Op::MulAdd => !node.operands[..2].iter().any(on_cycle),
            Op::Other(Work::Merge) | Op::Cast(_) | Op::Select => true,
            _ => node.operator() == Some(tree.operator),
        }
    })
}
