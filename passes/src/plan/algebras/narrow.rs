//! Finds state that wraps at fewer bits than its phi has, as LLVM leaves C's `int16_t`.
//!
//! ```text
//! wide = phi [first, next]                 narrow = phi [trunc first, trunc next]
//! next = (wide << 16 >> 16) + x      =>    next = sext narrow + x
//! ```
//!
//! The old phi stays, as a delay of `next` that only the code after the blocks reads.

use rustc_hash::FxHashMap;

use super::linear::mask_bits;
use crate::plan::assumptions::template::Template;
use crate::plan::{Cast, Element, Graph, Id, Node, Op, Section};

impl Template<'_> {
    pub fn narrow_state(&mut self) {
        self.spell_out_extensions();
        for phi in self.program.graph.phis().to_vec() {
            let graph = &self.program.graph;
            let next = graph.feeds[&phi].from;
            let reads = |id: &Id| graph.sources(*id).any(|source| source.from == phi);
            let [cut] = Vec::from_iter(graph.order.iter().copied().filter(reads))[..] else {
                continue;
            };
            let is_narrowed = matches!(graph[next].op, Op::Cast(_)) || cuts(graph, next);
            if !cuts(graph, cut) || is_narrowed || self.problem.steps.contains_key(&phi) {
                continue;
            }
            let [first, next] = [graph[phi].operands[0], next].map(|value| {
                let operands = [&[value], &graph[cut].operands[1..]].concat();
                Node::new(graph[cut].op, graph[cut].ty, &operands)
            });
            let (first, from) = (self.program.push(first), self.operation(next));
            let narrow = self.add_phi(first, from);
            self.substitute(&FxHashMap::from_iter([(cut, narrow)]));
        }
    }

    /// Makes a truncation and an extension of each `x << n >> n`.
    fn spell_out_extensions(&mut self) {
        for id in self.program.graph.order.clone() {
            let graph = &self.program.graph;
            let (Op::ShiftRight { signed: true }, &[shifted, amount]) =
                (graph[id].op, &graph[id].operands[..])
            else {
                continue;
            };
            let (ty, shift) = (graph[id].ty, &graph[shifted]);
            let is_pair =
                shift.op == Op::ShiftLeft && shift.operands[1] == amount && shift.has_one_use();
            let kept =
                graph[amount].int_value().map(|amount| i64::from(ty.bits()).saturating_sub(amount));
            let Some(bits @ (8 | 16 | 32)) = kept.filter(|&it| is_pair && it < ty.bits().into())
            else {
                continue;
            };
            let cut = Node::new(
                Op::Cast(Cast::Truncate),
                ty.of(Element::Int(bits as u32)),
                &shift.operands[..1],
            );
            let cut = self.operation(cut);
            let extended = self.operation(Node::new(Op::Cast(Cast::SignExtend), ty, &[cut]));
            self.substitute(&FxHashMap::from_iter([(shifted, extended), (id, extended)]));
        }
    }

    /// Adds `node` just after its first operand, in place of all that do the same. Those may have
    /// flags that would make it poison.
    fn operation(&mut self, node: Node) -> Id {
        let graph = &self.program.graph;
        let is_same = |id: &Id| {
            (graph[*id].op, graph[*id].ty, &graph[*id].operands)
                == (node.op, node.ty, &node.operands)
        };
        let same: Vec<Id> = graph.order.iter().copied().filter(is_same).collect();
        let operand = graph.order.iter().position(|&id| id == node.operands[0]);
        let place = operand.map_or(0, |place| place + 1).max(graph.phis().len());
        let id = self.program.place(node, Section::Template);
        self.program.graph.order.insert(place, id);
        self.substitute(&same.into_iter().map(|other| (other, id)).collect());
        id
    }
}

/// Whether the operation keeps only the low bits of its first operand.
fn cuts(graph: &Graph, id: Id) -> bool {
    graph[id].op == Op::Cast(Cast::Truncate) || mask_bits(graph, &graph[id]).is_some()
}
