//! Finds the chains of a graph and flattens each into its terms.

use super::chain::{Factor, Term, Tree};
use super::{feedback, idiom};
use crate::plan::{Flags, Graph, Id, Machine, Node, Op, Operator, Refusal, Scope};

/// Fewer terms than this have only one shape.
pub const FEWEST_TERMS: usize = 3;
/// A longer polynomial is cut into pieces, as shaping one takes more than linear time.
const HIGHEST_DEGREE: usize = 32;

/// The trees of `graph`, ascending by root.
pub fn find(graph: &Graph, machine: Machine) -> Vec<Tree> {
    let mut taken = vec![false; graph.len()];
    let mut trees = Vec::new();
    for &root in graph.order.iter().rev() {
        let Some(operator) = graph[root].operator().filter(|_| !taken[root.index()]) else {
            continue;
        };
        let tree = TreeReader { graph, machine, root, operator }.read();
        let is_chain = tree.term_count() >= FEWEST_TERMS;
        // No part of a short sum is longer, but a product in it may be a chain of its own.
        for &id in &tree.interior {
            taken[id.index()] = is_chain || graph[id].operator() == Some(operator);
        }
        trees.extend(is_chain.then_some(tree));
    }
    trees.reverse();
    feedback::mark(graph, &mut trees);
    trees
}

/// Whether the tree may change at all.
pub fn check(tree: &Tree, graph: &Graph, machine: Machine) -> Result<(), Refusal> {
    if !graph[tree.root].may_regroup() {
        Err(Refusal::NeedsFastMath)
    } else if tree.feeds_back {
        Err(Refusal::Feedback)
    } else if machine.emulates(tree.ty) || machine.splits_products(tree.ty) {
        Err(Refusal::Emulated)
    } else if graph.scope == Scope::InnermostLoop && machine.may_branch_for(&graph[tree.root]) {
        Err(Refusal::MayBranch)
    } else if machine.hardware.is_some() && idiom::is_whole_idiom(graph, tree) {
        Err(Refusal::BackEndIdiom)
    } else {
        Ok(())
    }
}

struct TreeReader<'a> {
    graph: &'a Graph,
    machine: Machine<'a>,
    root: Id,
    operator: Operator,
}

/// A term seen as `inner * factor`.
struct Product {
    term: usize,
    inner: Id,
    factor: Factor,
}

impl TreeReader<'_> {
    fn read(&self) -> Tree {
        let Self { graph, root, operator, .. } = *self;
        let mut tree = Tree {
            root,
            operator,
            ty: graph[root].ty,
            flags: Flags::all(),
            interior: Vec::new(),
            levels: Vec::new(),
            factors: Vec::new(),
            feeds_back: false,
        };
        self.read_level(&mut tree, root, false);
        if operator == Operator::Add && graph[root].may_regroup() {
            self.read_polynomial(&mut tree);
        }
        if tree.ty.is_float() && operator == Operator::Add && self.machine.fuses_multiply_add() {
            self.fuse_products(&mut tree);
        }
        tree.interior.sort_unstable();
        for node in tree.interior.iter().map(|&id| &graph[id]) {
            tree.flags &= match node.op {
                // It is fused already, or says that it may be.
                Op::MulAdd => node.flags | Flags::CONTRACT,
                Op::Join(Operator::Add) => node.flags,
                _ => node.flags - Flags::NO_UNSIGNED_WRAP,
            };
        }
        tree
    }

    /// Adds a level with the terms of `top`: left to right, or for a float sum in the order that
    /// they are added.
    fn read_level(&self, tree: &mut Tree, top: Id, negative: bool) {
        let mut terms = Vec::new();
        let term = |value, negative, group| Term { value, times: None, negative, group };
        let mut pending = vec![term(top, negative, None)];
        while let Some(next @ Term { value: id, negative, group, .. }) = pending.pop() {
            let node = &self.graph[id];
            if next.times.is_some() || id != self.root && !self.is_part_of_sum(node) {
                terms.push(next);
                continue;
            }
            tree.interior.push(id);
            let mut sides = match (node.op, &node.operands[..]) {
                (Op::Neg, &[operand]) => {
                    pending.push(term(operand, !negative, group));
                    continue;
                }
                (Op::MulAdd, &[value, times, addend]) => [
                    Term { times: Some(times), ..term(value, negative, None) },
                    term(addend, negative, None),
                ],
                (op, &[left, right]) => {
                    [term(left, negative, None), term(right, negative ^ (op == Op::Sub), None)]
                }
                _ => unreachable!("{node:?} has an operator"),
            };
            if tree.rounds() {
                sides.sort_by_key(|side| self.is_leaf(side));
                if sides.iter().all(|side| self.is_leaf(side)) {
                    sides.iter_mut().for_each(|side| side.group = Some(id));
                }
            }
            pending.extend(sides.into_iter().rev());
        }
        self.extend_groups(&mut terms);
        tree.levels.push(terms);
    }

    /// Adds to each group the terms that bring their constant factors to zero.
    fn extend_groups(&self, terms: &mut [Term]) {
        let graph = self.graph;
        let weight = |term: &Term| {
            let node = &graph[term.value];
            let factors = match (term.times, node.op, &node.operands[..]) {
                (Some(times), ..) => [term.value, times],
                (None, Op::Join(Operator::Mul), &[a, b]) => [a, b],
                _ => [term.value; 2],
            };
            let size = factors.iter().find_map(|&it| graph[it].float_value()).unwrap_or(1.0);
            if term.negative { -size } else { size }
        };
        for chain in terms.chunk_by_mut(|a, b| b.group.is_none() || a.group == b.group) {
            let totals = chain.iter().scan(0.0, |total, term| {
                *total += weight(term);
                Some(*total)
            });
            let (count, group) = (totals.zip(1..).find(|it| it.0 == 0.0), chain[0].group);
            chain[..count.map_or(0, |it| it.1)].iter_mut().for_each(|term| term.group = group);
        }
    }

    /// Whether it is one term, perhaps negated, and not a sum of several.
    fn is_leaf(&self, term: &Term) -> bool {
        let mut node = &self.graph[term.value];
        while node.op == Op::Neg {
            node = &self.graph[node.operands[0]];
        }
        term.times.is_some() || !self.is_part_of_sum(node)
    }

    fn is_part_of_sum(&self, node: &Node) -> bool {
        node.operator() == Some(self.operator)
            && self.may_absorb(node)
            && !(self.machine.hardware.is_some() && idiom::is_idiom(self.graph, node))
    }

    /// A strict root takes its strict operations, so that one remark covers the chain.
    fn may_absorb(&self, node: &Node) -> bool {
        node.has_one_use() && node.may_regroup() == self.graph[self.root].may_regroup()
    }

    /// Follows `inner * factor` terms down for as long as they are steps of Horner's rule.
    fn read_polynomial(&self, tree: &mut Tree) {
        let mut plain = None;
        while tree.factors.len() < HIGHEST_DEGREE {
            let Some(product) = self.next_step(tree) else { break };
            plain.get_or_insert_with(|| tree.clone());
            let term = tree.levels[tree.factors.len()].remove(product.term);
            if term.times.is_none() {
                tree.interior.push(term.value);
            }
            tree.factors.push(product.factor);
            self.read_level(tree, product.inner, term.negative);
        }
        if let Some(plain) = plain.filter(|_| tree.factors.len() < 2) {
            *tree = plain;
        }
    }

    /// The product in the last level that continues the polynomial, or else one that ends it.
    fn next_step(&self, tree: &Tree) -> Option<Product> {
        let fits = |product: &Product| match (tree.factors.first(), product.factor) {
            (None, _) | (Some(Factor::Constant(_)), Factor::Constant(_)) => true,
            (Some(first), factor) => *first == factor,
        };
        let terms = tree.levels[tree.factors.len()].iter().enumerate();
        let mut products = terms.flat_map(|(index, term)| self.products(index, term)).filter(fits);
        let continues = |product: &Product| self.is_part_of_sum(&self.graph[product.inner]);
        let first = products.next()?;
        if continues(&first) {
            return Some(first);
        }
        products.find(continues).or((!tree.factors.is_empty()).then_some(first))
    }

    /// The ways to see a term as a product.
    fn products(&self, index: usize, term: &Term) -> impl Iterator<Item = Product> + use<> {
        let graph = self.graph;
        let node = &graph[term.value];
        let factor = |id: Id| graph[id].int_value().map_or(Factor::Value(id), Factor::Constant);
        let both = |a: Id, b: Id| [Some((a, factor(b))), Some((b, factor(a)))];
        let ways = match (term.times, node.op) {
            (Some(times), _) => both(term.value, times),
            _ if !self.may_absorb(node) => [None, None],
            (None, Op::Join(Operator::Mul)) => both(node.operands[0], node.operands[1]),
            (None, Op::ShiftLeft) => {
                let limit = i64::from(node.ty.bits().min(63));
                let amount = graph[node.operands[1]].int_value().filter(|n| (0..limit).contains(n));
                [amount.map(|amount| (node.operands[0], Factor::Constant(1 << amount))), None]
            }
            _ => [None, None],
        };
        ways.into_iter().flatten().map(move |(inner, factor)| Product {
            term: index,
            inner,
            factor,
        })
    }

    /// Takes in the multiplications that can be fused with whichever add they end up under.
    fn fuse_products(&self, tree: &mut Tree) {
        let contracts = |node: &Node| node.op == Op::MulAdd || node.flags.contains(Flags::CONTRACT);
        if !tree.interior.iter().all(|&id| contracts(&self.graph[id])) {
            return;
        }
        for term in tree.levels.iter_mut().flatten().filter(|term| term.times.is_none()) {
            let node = &self.graph[term.value];
            if node.op == Op::Join(Operator::Mul) && contracts(node) && self.may_absorb(node) {
                tree.interior.push(term.value);
                (term.value, term.times) = (node.operands[0], Some(node.operands[1]));
            }
        }
    }
}
