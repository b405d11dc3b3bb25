//! Shapes trees for a datapath that the user describes, and keeps what schedules shorter.
//!
//! There the least height is not the aim. One multiplier delivers a dot product's terms two cycles
//! apart, and a chain takes each as it comes; a balanced tree saves up adds for the end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::chain::Tree;
use super::place::{self, Place};
use super::polynomial::Power;
use super::rewrite::{Gain, Rewrite, Verdict};
use super::shaper::{Shaper, Timed};
use super::sum::{self, Part};
use super::{find, guard, polynomial};
use crate::plan::schedule::{self, Budget, Datapath, Forecast, Kind, Listing, Moment, Problem};
use crate::plan::timing::{ALWAYS, Timing};
use crate::plan::{Graph, Id, Machine, Node, Op, Refusal, Work};

/// The caps on a polynomial's powers, and on the width of a float sum, that are tried.
const LIMITS: [u32; 4] = [1, 2, 4, u32::MAX];
/// A trial's schedule gets this fraction of the budget.
const TRIAL_SHARE: u64 = 32;
/// Trees are also tried one at a time while their number times the operations is below this.
const MOST_SINGLE_TRIALS: usize = 20_000;

pub struct Fitter<'a> {
    pub datapath: &'a Datapath,
    pub budget: Budget,
    /// Has no hardware.
    pub machine: Machine<'a>,
}

/// For each tree, a new shape or its old one.
type Choice<'a> = Vec<Option<&'a Rewrite>>;

/// When each value is ready, and each product that is half of a multiply-add.
#[derive(Default)]
struct Arrivals(FxHashMap<(Id, Option<Id>), Moment>);

impl Fitter<'_> {
    /// Decides each of `trees`, as [`super::plan`] does. `read` lists the blocks from the one that
    /// holds its first argument to the one that holds its second, all of which the datapath can
    /// run.
    pub fn plan(
        &self,
        graph: &mut Graph,
        trees: &[Tree],
        mut read: impl FnMut(Id, Id) -> Vec<Listing>,
    ) -> Vec<Verdict> {
        let timing = Timing::new(graph, self.machine, &[]);
        // Trees that share a block share its units, so they are decided together.
        let mut groups: Vec<(Id, std::ops::Range<usize>)> = Vec::new();
        for (place, tree) in trees.iter().enumerate() {
            let (mut first, mut start) = (graph.block_of(tree.interior[0]), place);
            while let Some(group) = groups.pop_if(|(_, it)| trees[it.end - 1].root >= first) {
                (first, start) = (first.min(group.0), group.1.start);
            }
            groups.push((first, start..place + 1));
        }
        let mut verdicts = Vec::new();
        for (first, members) in groups {
            let blocks = read(first, trees[members.end - 1].root);
            verdicts.extend(self.plan_group(graph, &timing, &trees[members], &blocks));
        }
        verdicts
    }

    fn plan_group(
        &self,
        graph: &mut Graph,
        timing: &Timing,
        trees: &[Tree],
        blocks: &[Listing],
    ) -> Vec<Verdict> {
        // Terms arrive as the old schedule has them, or as they could if it hurried them.
        let (mut scheduled, mut hurried) = (Arrivals::default(), Arrivals::default());
        let mut before = 0;
        for block in blocks {
            let operations = block.operations.iter().copied();
            let problem = Problem::new(self.datapath, graph, operations, &block.hidden);
            let problem = problem.expect("the datapath can run the old code");
            let schedule = schedule::shortest(&problem, self.budget);
            scheduled.note(graph, &problem, &schedule.starts);
            hurried.note(graph, &problem, &problem.earliest_starts());
            before += schedule.cycles;
        }
        let arrivals = [scheduled, hurried];
        let shapes: Vec<_> =
            trees.iter().map(|it| self.shapes(graph, timing, it, &arrivals)).collect();

        let mut best: (u32, Choice) = (before, vec![None; trees.len()]);
        for style in 0..shapes.iter().map(Vec::len).max().unwrap_or(0) {
            let choice = shapes.iter().map(|shapes| shapes.get(style).or(shapes.last())).collect();
            self.try_choice(graph, trees, blocks, choice, &mut best);
        }
        let operations: usize = blocks.iter().map(|block| block.operations.len()).sum();
        if trees.len() > 1 && trees.len() * operations <= MOST_SINGLE_TRIALS {
            for (place, shapes) in shapes.iter().enumerate() {
                for shape in shapes.iter().map(Some).chain([None]) {
                    let mut choice = best.1.clone();
                    if std::mem::replace(&mut choice[place], shape).or(shape).is_some() {
                        self.try_choice(graph, trees, blocks, choice, &mut best);
                    }
                }
            }
        }

        let gain = Gain { before: before.into(), after: best.0.into(), per_iteration: false };
        let verdict = |(tree, shape): (&Tree, Option<&Rewrite>)| {
            find::check(tree, graph, self.machine)?;
            shape.map(|shape| Rewrite { gain, ..shape.clone() }).ok_or(Refusal::AlreadyShort)
        };
        trees.iter().zip(best.1).map(verdict).collect()
    }

    /// Adds to the graph the shapes of `tree` that are worth a trial.
    fn shapes(
        &self,
        graph: &mut Graph,
        timing: &Timing,
        tree: &Tree,
        arrivals: &[Arrivals],
    ) -> Vec<Rewrite> {
        if find::check(tree, graph, self.machine).is_err() {
            return Vec::new();
        }
        type Built = Option<(Timed, Option<Power>)>;
        let mut shape = |build: &dyn Fn(&mut Shaper) -> Built| {
            let first = graph.next_id();
            let mut shaper = Shaper::unpinned(graph, tree, self.machine, timing);
            let (result, power) = build(&mut shaper)?;
            // A guard would keep the old operations too, and add blocks.
            guard::condition(&mut shaper, result, power).ok()?.is_none().then_some(())?;
            let nodes = first..graph.next_id();
            let places = place::place(graph, self.machine, tree, nodes.clone()).ok()?;
            let gain = Gain { before: 0.0, after: 0.0, per_iteration: false };
            Some(Rewrite { nodes, places, result: result.id, guard: None, gain })
        };
        if tree.factors.is_empty() && !tree.rounds() {
            return arrivals
                .iter()
                .filter_map(|it| shape(&|shaper| Some((self.sum(shaper, it)?, None))))
                .collect();
        }
        LIMITS
            .iter()
            .filter_map(|&it| shape(&|shaper| Some(polynomial::build(shaper, it))))
            .collect()
    }

    /// Joins the two earliest parts again and again, each time when a unit is free to.
    fn sum(&self, shaper: &mut Shaper, arrivals: &Arrivals) -> Option<Timed> {
        let tree = shaper.tree;
        let join = Node::new(Op::Join(tree.operator), tree.ty, &[tree.root; 2]);
        let kind = Kind::of(shaper.graph, &join, self.machine);
        let mut forecast = Forecast::new(self.datapath);
        // Constants go first so that they fold, and then invariants so that they leave the loop.
        let rank = |shaper: &Shaper, part: Part, ready: Moment, place: usize| {
            let is_constant = shaper.graph[part.value.id].is_constant();
            Reverse((part.ready() != ALWAYS, !is_constant, ready, place))
        };
        let (mut parts, mut waiting) = (Vec::new(), BinaryHeap::new());
        for term in tree.terms() {
            let part = Part::of(shaper, term);
            let ready = arrivals.0.get(&(term.value, term.times)).copied().unwrap_or_default();
            waiting.push(rank(shaper, part, ready, parts.len()));
            parts.push(part);
        }
        loop {
            let Reverse((.., first_ready, first)) = waiting.pop()?;
            let Some(Reverse((varies, _, ready, second))) = waiting.pop() else {
                return Some(parts[first].finished(shaper));
            };
            let joined = sum::join(shaper, parts[first], parts[second]);
            let ready = if varies { forecast.run(kind, ready.max(first_ready)) } else { ready };
            waiting.push(rank(shaper, joined, ready, parts.len()));
            parts.push(joined);
        }
    }

    /// Makes `choice` the best if it takes fewer cycles, or as many with fewer trees changed.
    fn try_choice<'a>(
        &self,
        graph: &mut Graph,
        trees: &[Tree],
        blocks: &[Listing],
        choice: Choice<'a>,
        best: &mut (u32, Choice<'a>),
    ) {
        let mut gone = FxHashSet::<Id>::default();
        let mut added: FxHashMap<Id, Vec<(Id, Kind)>> = FxHashMap::default();
        let mut roots = Vec::new();
        for (tree, rewrite) in trees.iter().zip(&choice).filter_map(|(it, new)| Some((it, (*new)?)))
        {
            let mut folded = FxHashSet::default();
            for (id, place) in rewrite.steps() {
                let is_constant = |id: &Id| graph[*id].is_constant() || folded.contains(id);
                if graph[id].operands.iter().all(is_constant) {
                    folded.insert(id);
                } else if let Place::Before(position) = place {
                    let kind = Kind::of(graph, &graph[id], self.machine);
                    added.entry(position).or_default().push((id, kind));
                }
            }
            gone.extend(&tree.interior);
            // For the trial, the root only passes on the new result.
            added.entry(tree.root).or_default().push((tree.root, Kind::Free));
            let wire = Node::new(Op::Other(Work::Free), tree.ty, &[rewrite.result]);
            roots.push((tree.root, std::mem::replace(&mut graph[tree.root], wire)));
        }
        let cycles = blocks.iter().map(|block| {
            let operations = block.operations.iter().flat_map(|old| {
                let new = added.get(&old.0).into_iter().flatten();
                new.chain(Some(old).filter(|_| !gone.contains(&old.0))).copied()
            });
            let problem = Problem::new(self.datapath, graph, operations, &block.hidden).ok()?;
            Some(schedule::shortest(&problem, self.budget.divided(TRIAL_SHARE)).cycles)
        });
        let cycles: Option<u32> = cycles.sum();
        roots.into_iter().for_each(|(root, node)| graph[root] = node);

        let changes = |choice: &Choice| choice.iter().flatten().count();
        if let Some(cycles) =
            cycles.filter(|&it| (it, changes(&choice)) < (best.0, changes(&best.1)))
        {
            *best = (cycles, choice);
        }
    }
}

impl Arrivals {
    fn note(&mut self, graph: &Graph, problem: &Problem, starts: &[Moment]) {
        for (place, (task, &start)) in problem.tasks.iter().zip(starts).enumerate() {
            let term = match graph[task.node].operands[..] {
                [value, times, _] if problem.is_partial(place) => (value, Some(times)),
                _ => (task.node, None),
            };
            self.0.insert(term, problem.datapath.profile(task.kind).end(start));
        }
    }
}
