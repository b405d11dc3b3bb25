//! The real planner's plans pass, and fail once they are broken.

use super::{Fault, blocked, rewrite};
use crate::plan::blocking::{Blocked, Candidate, Exit, Problem, Stage};
use crate::plan::memory::Access;
use crate::plan::tree::{self, Place, Rewrite};
use crate::plan::*;

const WORD: Type = Type::int(32);
const FLOAT: Type = Type { element: Element::Float(FloatKind::Single), lanes: Lanes::Scalar };
const POINTER: Type = Type { element: Element::Pointer, lanes: Lanes::Scalar };
const ADD: Op = Op::Join(Operator::Add);
const MUL: Op = Op::Join(Operator::Mul);
const FAST: Flags = Flags::REASSOC.union(Flags::NO_SIGNED_ZEROS).union(Flags::NO_NANS);

struct OneInstruction;

impl Lowering for OneInstruction {
    fn instructions(&self, _: Op, _: Type, _: Type) -> Option<u32> {
        Some(1)
    }
}

fn given(graph: &mut Graph, op: Op, ty: Type) -> Id {
    graph.push(Node::new(op, ty, &[]))
}

fn operation(graph: &mut Graph, op: Op, ty: Type, operands: &[Id]) -> Id {
    let flags = if ty.is_float() { FAST } else { Flags::empty() };
    let traits = if matches!(op, Op::Phi | Op::Other(Work::Branch)) {
        Traits::empty()
    } else {
        Traits::LANEWISE
    };
    let id = graph.push(Node {
        flags,
        traits: traits | Traits::SINGLE_USE,
        ..Node::new(op, ty, operands)
    });
    graph.order.push(id);
    id
}

/// A chain, and the tree that was planned for it.
struct Planned {
    graph: Graph,
    old: Vec<Id>,
    new: Rewrite,
}

impl Planned {
    /// `step` is given the chain so far, a new term, and a value that all steps share.
    fn chain(ty: Type, steps: usize, step: impl Fn(&mut Graph, [Id; 3]) -> Id) -> Self {
        let mut graph = Graph::default();
        graph.block_starts.push(graph.next_id());
        let [first, shared] = [(); 2].map(|()| given(&mut graph, Op::Input, ty));
        (0..steps).fold(first, |last, _| {
            let term = given(&mut graph, Op::Input, ty);
            step(&mut graph, [last, term, shared])
        });
        let machine = Machine { hardware: None, lowering: &OneInstruction };
        let trees = tree::find(&graph, machine);
        let new = tree::plan(&mut graph, &trees, machine, Default::default()).remove(0).unwrap();
        let planned = Self { graph, old: trees[0].interior.clone(), new };
        assert_eq!(planned.check(), Ok(()));
        planned
    }

    fn of(op: Op, ty: Type, steps: usize) -> Self {
        Self::chain(ty, steps, |graph, [last, term, _]| operation(graph, op, ty, &[last, term]))
    }

    fn first_new(&mut self, op: Op) -> &mut Node {
        let mut ids = self.new.nodes.start.until(self.new.nodes.end);
        let id = ids.find(|&id| self.graph[id].op == op).unwrap();
        &mut self.graph[id]
    }

    fn check(&self) -> Result<(), Fault> {
        rewrite(&self.graph, &self.old, &self.new)
    }
}

#[test]
fn a_tree_may_not_lose_a_term_of_any_operator_or_width() {
    use Operator::*;
    for operator in [Add, Mul, And, Or, Xor, SMin, UMax] {
        for ty in [Type::BOOL, WORD, Type::int(256)] {
            let mut planned = Planned::of(Op::Join(operator), ty, 200);
            let node = planned.first_new(Op::Join(operator));
            node.operands[0] = node.operands[1];
            assert_eq!(planned.check(), Err(Fault::Value), "{operator:?} {ty:?}");
        }
    }
}

#[test]
fn a_tree_may_not_change_a_sign_or_an_operator() {
    let mut planned = Planned::of(Op::Sub, FLOAT, 7);
    planned.first_new(Op::Sub).operands.reverse();
    assert_eq!(planned.check(), Err(Fault::Value));

    let mut planned = Planned::of(Op::Join(Operator::SMin), WORD, 7);
    planned.first_new(Op::Join(Operator::SMin)).op = Op::Join(Operator::UMin);
    assert_eq!(planned.check(), Err(Fault::Value));
}

#[test]
fn a_tree_may_not_assume_more_than_its_chain() {
    let mut planned = Planned::of(ADD, WORD, 7);
    planned.first_new(ADD).flags = Flags::NO_UNSIGNED_WRAP;
    assert_eq!(planned.check(), Err(Fault::Flags));

    let mut planned = Planned::of(ADD, FLOAT, 7);
    planned.first_new(ADD).flags = Flags::NO_NANS;
    assert_eq!(planned.check(), Err(Fault::Flags));

    let mut planned = Planned::of(ADD, FLOAT, 7);
    planned.graph[planned.old[3]].flags -= Flags::REASSOC;
    assert_eq!(planned.check(), Err(Fault::Flags));
}

#[test]
fn a_tree_may_not_run_ahead_of_its_operands() {
    let mut planned = Planned::of(ADD, WORD, 7);
    *planned.new.places.last_mut().unwrap() = Place::BeforeLoop;
    assert_eq!(planned.check(), Err(Fault::Order));
}

#[test]
fn powers_need_a_frozen_base() {
    let mut planned = Planned::chain(WORD, 8, |graph, [last, term, base]| {
        let product = operation(graph, MUL, WORD, &[last, base]);
        operation(graph, ADD, WORD, &[product, term])
    });
    let base = planned.first_new(Op::Freeze).operands[0];
    let ids: Vec<_> = planned.new.nodes.start.until(planned.new.nodes.end).collect();
    let frozen = *ids.iter().find(|&&id| planned.graph[id].op == Op::Freeze).unwrap();
    for id in ids {
        planned.graph[id].operands.iter_mut().filter(|it| **it == frozen).for_each(|it| *it = base);
    }
    assert_eq!(planned.check(), Err(Fault::Undef));
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Reduces,
    Stores,
    Seeks,
}

/// `state = state * factor + input[i]`, and its blocked form.
fn horner(ty: Type, kind: Kind) -> (Problem, Blocked) {
    let mut graph = Graph::default();
    graph.scope = Scope::InnermostLoop;
    graph.block_starts.push(graph.next_id());
    let types = [ty, ty, POINTER, POINTER, Type::INDEX];
    let [start, factor, input, output, count] = types.map(|ty| given(&mut graph, Op::Input, ty));
    let step = given(&mut graph, Op::Int(4), Type::INDEX);
    let [state, from, to] = [start, input, output].map(|first| {
        let ty = graph[first].ty;
        operation(&mut graph, Op::Phi, ty, &[first])
    });
    let load = operation(&mut graph, Op::Load, ty, &[from]);
    let mut exits = Vec::new();
    if kind == Kind::Seeks {
        let condition = operation(&mut graph, Op::Other(Work::Compare), Type::BOOL, &[load, start]);
        let branch = operation(&mut graph, Op::Other(Work::Branch), Type::NOTHING, &[condition]);
        exits.push(Exit { branch, condition, leaves_if: true });
    }
    let product = operation(&mut graph, MUL, ty, &[state, factor]);
    let next = operation(&mut graph, ADD, ty, &[product, load]);
    let access = |id, family| Access {
        id,
        is_store: family == 1,
        size: 4,
        step: Some(4),
        family,
        offset: 0,
    };
    let mut accesses = vec![access(load, 0)];
    if kind == Kind::Stores {
        accesses.push(access(operation(&mut graph, Op::Store, Type::NOTHING, &[next, to]), 1));
    }
    graph.feeds.insert(state, Feed { from: next, distance: 1 });
    for pointer in [from, to] {
        let from = operation(&mut graph, Op::Offset, POINTER, &[pointer, step]);
        graph.feeds.insert(pointer, Feed { from, distance: 1 });
    }
    let problem = Problem {
        graph,
        steps: [(from, step), (to, step)].into_iter().collect(),
        may_alias: if kind == Kind::Stores { vec![(0, 1)] } else { Vec::new() },
        accesses,
        counts: vec![count],
        limits: Vec::new(),
        leaves_at_end: exits.is_empty(),
        exits,
        leaves_only_state: true,
        most_trips: None,
        usual_trips: None,
        profiled_trips: None,
        is_tail: false,
        may_vectorize: true,
    };
    let hardware =
        Hardware { vector_bits: if ty.is_float() { 256 } else { 0 }, ..Hardware::typical() };
    let machine = Machine { hardware: Some(&hardware), lowering: &OneInstruction };
    let plan = Candidate::new(&problem, machine, Stage::Only).unwrap().plan(usize::MAX).unwrap();
    assert_eq!(blocked(&problem, &plan), Ok(()));
    (problem, plan)
}

/// The operations that the stores and the last state come from, as opposed to the guards.
fn needed_for_results(plan: &Blocked) -> Vec<Id> {
    let stores = plan.body.iter().copied().filter(|&id| plan.graph[id].op == Op::Store);
    let mut needed: Vec<Id> = stores.chain(plan.resume.iter().map(|it| it.1)).collect();
    let mut next = 0;
    while let Some(&id) = needed.get(next) {
        let sources = plan.graph.sources(id).map(|source| source.from);
        let new = sources.filter(|it| !needed.contains(it)).collect::<Vec<_>>();
        needed.extend(new);
        next += 1;
    }
    needed
}

#[test]
fn no_arithmetic_of_a_blocked_loop_may_change() {
    for ty in [WORD, FLOAT] {
        for kind in [Kind::Reduces, Kind::Stores, Kind::Seeks] {
            let (problem, mut plan) = horner(ty, kind);
            let mut ids = [&plan.setup[..], &plan.body, &plan.join].concat();
            ids.retain(|&id| plan.graph[id].operator().is_some() && plan.graph[id].ty.bits() >= 32);
            ids.retain(|&id| plan.graph[id].ty.element == ty.element);
            let needed = needed_for_results(&plan);
            ids.retain(|id| needed.contains(id));
            // What rounding loses is zero in exact arithmetic, so its sign cannot show.
            let graph = &plan.graph;
            let is_lost = |id| graph.feeds.get(id).is_some_and(|it| graph[it.from].op == Op::Sub);
            ids.retain(|&id| !graph[id].operands.iter().any(is_lost));
            assert!(ids.len() >= 6);
            for id in ids {
                let right = plan.graph[id].op;
                plan.graph[id].op = if right == ADD { Op::Sub } else { ADD };
                assert!(blocked(&problem, &plan).is_err(), "{:?}", plan.graph[id]);
                plan.graph[id].op = right;
            }
        }
    }
}

#[test]
fn a_strict_float_loop_may_not_be_blocked() {
    let (mut problem, plan) = horner(FLOAT, Kind::Reduces);
    let sum = *problem.graph.order.iter().find(|&&id| problem.graph[id].op == ADD).unwrap();
    problem.graph[sum].flags -= Flags::REASSOC;
    assert_eq!(blocked(&problem, &plan), Err(Fault::Value));
}

#[test]
fn blocks_may_not_skip_or_repeat_the_last_iteration() {
    let (mut problem, mut plan) = horner(WORD, Kind::Reduces);
    problem.leaves_at_end = false;
    assert_eq!(blocked(&problem, &plan), Err(Fault::Count));
    problem.leaves_at_end = true;
    plan.is_done = None;
    assert_eq!(blocked(&problem, &plan), Err(Fault::Count));
}

#[test]
fn blocks_may_not_drop_a_store_or_their_overlap_guard() {
    let (problem, mut plan) = horner(WORD, Kind::Stores);
    let guard = plan.is_safe.take();
    assert!(blocked(&problem, &plan).is_err());
    plan.is_safe = guard;
    let store = plan.body.iter().position(|&id| plan.graph[id].op == Op::Store).unwrap();
    plan.body.remove(store);
    assert_eq!(blocked(&problem, &plan), Err(Fault::Writes));
}

#[test]
fn blocks_may_not_read_past_an_exit_or_skip_it() {
    let (problem, mut plan) = horner(WORD, Kind::Seeks);
    let is_exit = |plan: &Blocked, id: Id| matches!(plan.graph[id].op, Op::LeaveIf(_));
    let exits: Vec<_> = (0..plan.body.len()).filter(|&it| is_exit(&plan, plan.body[it])).collect();
    // The first exit now waits until the second element has been read.
    plan.body[exits[0]..exits[1]].rotate_left(1);
    assert_eq!(blocked(&problem, &plan), Err(Fault::Reads));
    plan.body.remove(exits[1]);
    assert_eq!(blocked(&problem, &plan), Err(Fault::Exits));
}
