//! Builds graphs by hand.

use crate::plan::*;

pub const WORD: Type = Type::int(32);
pub const FLOAT: Type = Type { element: Element::Float(FloatKind::Single), lanes: Lanes::Scalar };
pub const POINTER: Type = Type::POINTER;
pub const ADD: Op = Op::Join(Operator::Add);
pub const MUL: Op = Op::Join(Operator::Mul);
pub const FAST: Flags = Flags::REASSOC.union(Flags::NO_SIGNED_ZEROS).union(Flags::NO_NANS);

pub struct OneInstruction;

impl Lowering for OneInstruction {
    fn instructions(&self, _: Op, _: Type, _: Type) -> Option<u32> {
        Some(1)
    }
}

pub fn given(graph: &mut Graph, op: Op, ty: Type) -> Id {
    graph.push(Node::new(op, ty, &[]))
}

pub fn operation(graph: &mut Graph, op: Op, ty: Type, operands: &[Id]) -> Id {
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
