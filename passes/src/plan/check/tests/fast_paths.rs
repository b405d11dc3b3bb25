//! Broken fast paths.

use super::graphs::*;
use crate::plan::check::fast_path;
use crate::plan::choice::admission::admit;
use crate::plan::choice::choose::{Choice, choose};
use crate::plan::choice::situation::{Situation, Subject};
use crate::plan::problem::memory::{Access, add_feeds};
use crate::plan::problem::{Exit, Premise, Problem};
use crate::plan::strategies::fast_path::{FastPath, Finish};
use crate::plan::*;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Reduces,
    Stores,
    Seeks,
    /// It stores too, has an invariant exit, and was read on two premises.
    Assumes,
}

/// `state = state * factor + input[i]`, and its blocked form.
fn horner(ty: Type, kind: Kind) -> (Problem, Choice) {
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
    let (mut checks, mut premises) = (Vec::new(), Vec::new());
    let mut accesses = Vec::new();
    if kind == Kind::Assumes {
        let [bound, first, again] = [POINTER; 3].map(|ty| given(&mut graph, Op::Input, ty));
        let condition = given(&mut graph, Op::Input, Type::BOOL);
        let held = operation(&mut graph, Op::Load, ty, &[bound]);
        accesses.push(Access {
            id: held,
            is_store: false,
            size: 4,
            step: Some(0),
            family: 0,
            offset: 0,
        });
        let branch = operation(&mut graph, Op::Other(Work::Branch), Type::NOTHING, &[condition]);
        checks.push(Exit { branch, condition, leaves_if: true });
        premises = vec![Premise::Unchanged(held), Premise::Equal(first, again)];
    }
    let load = operation(&mut graph, Op::Load, ty, &[from]);
    let mut exits = Vec::new();
    if kind == Kind::Seeks {
        let condition = operation(&mut graph, Op::EQUAL, Type::BOOL, &[load, start]);
        let branch = operation(&mut graph, Op::Other(Work::Branch), Type::NOTHING, &[condition]);
        exits.push(Exit { branch, condition, leaves_if: true });
    }
    let product = operation(&mut graph, MUL, ty, &[state, factor]);
    let next = operation(&mut graph, ADD, ty, &[product, load]);
    let access =
        |id, is_store, family| Access { id, is_store, size: 4, step: Some(4), family, offset: 0 };
    accesses.push(access(load, false, accesses.len()));
    let mut may_alias = Vec::new();
    if matches!(kind, Kind::Stores | Kind::Assumes) {
        may_alias.extend((0..accesses.len()).map(|load| (load, accesses.len())));
        let store = operation(&mut graph, Op::Store, Type::NOTHING, &[next, to]);
        accesses.push(access(store, true, accesses.len()));
    }
    add_feeds(&mut graph, &accesses);
    graph.feeds.insert(state, Feed { from: next, distance: 1 });
    for pointer in [from, to] {
        let from = operation(&mut graph, Op::Offset, POINTER, &[pointer, step]);
        graph.feeds.insert(pointer, Feed { from, distance: 1 });
    }
    let problem = Problem {
        graph,
        steps: [(from, step), (to, step)].into_iter().collect(),
        may_alias,
        accesses,
        counts: vec![count],
        checks,
        premises,
        leaves_at_end: exits.is_empty(),
        exits,
        leaves_only_state: true,
        may_vectorize: true,
        ..Problem::default()
    };
    let hardware =
        Hardware { vector_bits: if ty.is_float() { 256 } else { 0 }, ..Hardware::typical() };
    let machine = Machine { hardware: Some(&hardware), lowering: &OneInstruction };
    let (downstream, subject) = (Downstream::default(), Subject::Original);
    let situation = Situation { machine, downstream, subject, budget: usize::MAX };
    let choice = choose(&problem, admit(&problem, situation).unwrap(), situation, None).unwrap();
    assert_eq!(check(&problem, &choice), Ok(()));
    (problem, choice)
}

fn check(problem: &Problem, choice: &Choice) -> Result<(), Fault> {
    fast_path(problem, &choice.path, choice.warm_up)
}

/// The operations that the stores and the last state come from, as opposed to the guards.
fn needed_for_results(plan: &FastPath) -> Vec<Id> {
    let stores = plan.operations().filter(|&id| plan.graph[id].op == Op::Store);
    let mut needed: Vec<Id> = stores.chain(plan.resume.iter().copied()).collect();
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
            let mut ids = Vec::from_iter(plan.path.stages[0].operations());
            ids.retain(|&id| {
                plan.path.graph[id].operator().is_some() && plan.path.graph[id].ty.bits() >= 32
            });
            ids.retain(|&id| plan.path.graph[id].ty.element == ty.element);
            let needed = needed_for_results(&plan.path);
            ids.retain(|id| needed.contains(id));
            // What rounding loses is zero in exact arithmetic, so its sign cannot show.
            let graph = &plan.path.graph;
            let is_lost = |id| graph.feeds.get(id).is_some_and(|it| graph[it.from].op == Op::Sub);
            ids.retain(|&id| !graph[id].operands.iter().any(is_lost));
            assert!(ids.len() >= 6);
            for id in ids {
                let right = plan.path.graph[id].op;
                plan.path.graph[id].op = if right == ADD { Op::Sub } else { ADD };
                assert!(check(&problem, &plan).is_err(), "{:?}", plan.path.graph[id]);
                plan.path.graph[id].op = right;
            }
        }
    }
}

#[test]
fn a_strict_float_loop_may_not_be_blocked() {
    let (mut problem, plan) = horner(FLOAT, Kind::Reduces);
    let sum = *problem.graph.order.iter().find(|&&id| problem.graph[id].op == ADD).unwrap();
    problem.graph[sum].flags -= Flags::REASSOC;
    assert_eq!(check(&problem, &plan), Err(Fault::Value));
}

#[test]
fn blocks_may_not_skip_or_repeat_the_last_iteration() {
    let (mut problem, mut plan) = horner(WORD, Kind::Reduces);
    problem.leaves_at_end = false;
    assert_eq!(check(&problem, &plan), Err(Fault::Count));
    problem.leaves_at_end = true;
    plan.path.finish = Finish::Never;
    assert_eq!(check(&problem, &plan), Err(Fault::Count));
}

#[test]
fn blocks_may_not_drop_a_store_or_their_overlap_guard() {
    let (problem, mut plan) = horner(WORD, Kind::Stores);
    let guard = plan.path.guards[1].holds;
    let right =
        std::mem::replace(&mut plan.path.graph[guard], Node::new(Op::Int(-1), Type::BOOL, &[]));
    plan.path.guards[1].operations.retain(|&id| id != guard);
    assert!(check(&problem, &plan).is_err());
    plan.path.graph[guard] = right;
    plan.path.guards[1].operations.push(guard);
    let store = plan.path.stages[0]
        .body
        .iter()
        .position(|&id| plan.path.graph[id].op == Op::Store)
        .unwrap();
    plan.path.stages[0].body.remove(store);
    assert_eq!(check(&problem, &plan), Err(Fault::Writes));
}

#[test]
fn blocks_may_not_read_past_an_exit_or_skip_it() {
    let (problem, mut plan) = horner(WORD, Kind::Seeks);
    let is_exit = |plan: &Choice, id: Id| matches!(plan.path.graph[id].op, Op::LeaveIf(_));
    let exits: Vec<_> = (0..plan.path.stages[0].body.len())
        .filter(|&it| is_exit(&plan, plan.path.stages[0].body[it]))
        .collect();
    // The first exit now waits until the second element has been read.
    plan.path.stages[0].body[exits[0]..exits[1]].rotate_left(1);
    assert_eq!(check(&problem, &plan), Err(Fault::Reads));
    plan.path.stages[0].body.remove(exits[1]);
    assert_eq!(check(&problem, &plan), Err(Fault::Exits));
}

#[test]
fn a_guard_may_not_lose_any_of_its_tests() {
    let (problem, mut plan) = horner(WORD, Kind::Assumes);
    let guards = plan.path.guards.iter().flat_map(|guard| guard.operations.clone());
    let is_test =
        |id: &Id| matches!(plan.path.graph[*id].op, Op::Compare(_) | Op::Join(Operator::Xor));
    let mut tests = Vec::from_iter(guards.filter(is_test));
    // No trial is too short for the blocks, or so long that its extents wrap.
    let is_length = |it: &Id| plan.path.graph[*it].int_value().is_some_and(|it| it > 1 << 40);
    let is_least = |it: &Id| plan.path.graph[*it].int_value() > Some(1);
    tests.retain(|id| {
        let mut operands = plan.path.graph[*id].operands.iter();
        let is_first = plan.path.guards[0].operations.contains(id);
        !operands.any(|it| is_length(it) || is_first && is_least(it))
    });
    // They test the invariant exit, the equality, and two distances.
    assert_eq!(tests.len(), 4);
    for id in tests {
        let (right, operand) = (plan.path.graph[id].clone(), plan.path.graph[id].operands[0]);
        plan.path.graph[id] = Node::new(Op::EQUAL, Type::BOOL, &[operand; 2]);
        assert!(check(&problem, &plan).is_err(), "{right:?}");
        plan.path.graph[id] = right;
    }
}
