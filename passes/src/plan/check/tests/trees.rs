//! Broken trees.

use super::graphs::*;
use crate::plan::check::rewrite;
use crate::plan::tree::{self, Place, Rewrite};
use crate::plan::*;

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
