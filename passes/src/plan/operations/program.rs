//! Builds the code of a fast path. It folds constants, computes each value once, and
//! puts each operation in the earliest section that has its operands.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::{Feed, Graph, Id, Node};
use super::op::{Cast, Flags, Op, Operator};
use super::ty::{Element, Type};

/// Integers up to this size are exact in every float format.
const EXACT_IN_ANY_FLOAT: f64 = 256.0;

/// Where a node is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// At compile time.
    Constant,
    /// Before the stage that is being built.
    Given,
    /// Once, ahead of the stage's blocks.
    Setup,
    Body,
    /// After the last block. Of the body's values it can see only the phis.
    Join,
    /// Nowhere: it describes one iteration, and the body has its copies.
    Template,
}

#[derive(Clone)]
pub struct Program {
    pub graph: Graph,
    /// The earliest section that new operations may go to.
    pub floor: Section,
    sections: Vec<Section>,
    known: FxHashMap<Node, Id>,
    estimates: FxHashMap<Id, f64>,
}

impl Program {
    /// A program whose template is the loop in `graph`.
    pub fn new(graph: Graph) -> Self {
        let section = |(_, node): (Id, &Node)| match node.op {
            _ if node.is_constant() => Section::Constant,
            Op::Input => Section::Given,
            _ => Section::Template,
        };
        let sections = graph.nodes().map(section).collect();
        let estimates =
            graph.nodes().filter_map(|(id, node)| Some((id, node.float_value()?))).collect();
        Self { graph, floor: Section::Setup, sections, known: FxHashMap::default(), estimates }
    }

    pub fn section(&self, id: Id) -> Section {
        self.sections[id.index()]
    }

    pub fn is_invariant(&self, id: Id) -> bool {
        self.section(id) < Section::Body
    }

    pub fn ty(&self, id: Id) -> Type {
        self.graph[id].ty
    }

    /// Adds a node that must stay where it is put, or that is not a function of its operands.
    pub fn place(&mut self, node: Node, section: Section) -> Id {
        self.sections.push(section);
        let estimate = (section == Section::Constant).then(|| self.evaluate(&node)).flatten();
        self.estimates.extend(estimate.map(|value| (self.graph.next_id(), value)));
        self.graph.push(node)
    }

    /// Adds a pure operation, unless it folds or is there already.
    pub fn push(&mut self, node: Node) -> Id {
        if let Some(folded) = self.fold(&node) {
            return folded;
        }
        let section = match node.operands.iter().map(|&id| self.section(id)).max() {
            None | Some(Section::Constant) => Section::Constant,
            Some(latest) => latest.max(self.floor),
        };
        let is_visible =
            |found: Section| found <= section && (found, section) != (Section::Body, Section::Join);
        if let Some(&id) = self.known.get(&node).filter(|&&id| is_visible(self.section(id))) {
            return id;
        }
        let id = self.place(node.clone(), section);
        self.known.insert(node, id);
        id
    }

    pub fn op(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        self.push(Node::new(op, ty, operands))
    }

    /// An operation on two values of one type, without flags.
    pub fn binary(&mut self, op: Op, a: Id, b: Id) -> Id {
        self.flagged(op, &[a, b], Flags::empty())
    }

    pub fn flagged(&mut self, op: Op, operands: &[Id], flags: Flags) -> Id {
        let ty = self.ty(operands[0]);
        let is_test = matches!(op, Op::Compare(_) | Op::IsFinite);
        let ty = if is_test { ty.of(Element::Int(1)) } else { ty };
        self.push(Node::new(op, ty, operands).with_flags(flags))
    }

    /// Whether all of `conditions` hold; none if there is none.
    pub fn all(&mut self, conditions: impl IntoIterator<Item = Id>) -> Option<Id> {
        conditions.into_iter().reduce(|a, b| self.binary(Op::Join(Operator::And), a, b))
    }

    /// Whether a test holds, in every lane if it has several.
    pub fn in_all_lanes(&mut self, holds: Id) -> Id {
        if self.ty(holds).is_vector() { self.op(Op::All, Type::BOOL, &[holds]) } else { holds }
    }

    /// A whole number as a constant of any type of numbers.
    pub fn number(&mut self, ty: Type, value: i64) -> Id {
        let op = if ty.is_float() { Op::float(value as f64) } else { Op::Int(wrap(value, ty)) };
        self.op(op, ty, &[])
    }

    pub fn is_number(&self, id: Id, value: i64) -> bool {
        self.whole_value(id) == Some(wrap(value, self.ty(id)))
    }

    /// The value in another width or format. An integer is extended with zeros.
    pub fn convert(&mut self, id: Id, element: Element) -> Id {
        let (from, to) = (self.ty(id), self.ty(id).of(element));
        let source = &self.graph[id];
        let (cast, operand) = match source.op {
            _ if from == to => return id,
            _ if from.is_float() => (Cast::Float, id),
            Op::Cast(cast @ (Cast::ZeroExtend | Cast::SignExtend)) if to.bits() < from.bits() => {
                let inner = source.operands[0];
                if self.ty(inner).bits() >= to.bits() {
                    return self.convert(inner, element);
                }
                (cast, inner)
            }
            _ if to.bits() < from.bits() => (Cast::Truncate, id),
            _ => (Cast::ZeroExtend, id),
        };
        self.op(Op::Cast(cast), to, &[operand])
    }

    pub fn splat(&mut self, id: Id, width: u32) -> Id {
        let node = &self.graph[id];
        match node.op {
            _ if width == 1 => id,
            op if node.is_constant() => self.op(op, node.ty.widened(width), &[]),
            _ => self.op(Op::Splat, node.ty.widened(width), &[id]),
        }
    }

    /// The chosen lanes of `a` followed by `b`. A negative choice is any value.
    pub fn shuffle(&mut self, a: Id, b: Id, choices: &[i64]) -> Id {
        if a == b && self.graph[a].is_constant() {
            return self.op(self.graph[a].op, self.ty(a).widened(choices.len() as u32), &[]);
        }
        let choices: Vec<_> =
            choices.iter().map(|&lane| self.number(Type::int(32), lane)).collect();
        let mask = self.vector(&choices);
        self.op(Op::Shuffle, self.ty(a).widened(choices.len() as u32), &[a, b, mask])
    }

    pub fn vector(&mut self, lanes: &[Id]) -> Id {
        self.op(Op::Vector, self.ty(lanes[0]).widened(lanes.len() as u32), lanes)
    }

    /// One value for all uses, even if `id` is `undef`.
    pub fn freeze(&mut self, id: Id) -> Id {
        if self.section(id) == Section::Constant {
            id
        } else {
            self.op(Op::Freeze, self.ty(id), &[id])
        }
    }

    /// Phis of the body that start at `initial`, and that `step` gives their next values.
    pub fn recur(
        &mut self,
        initial: &[Id],
        step: impl FnOnce(&mut Self, &[Id]) -> Vec<Id>,
    ) -> Vec<Id> {
        let phis: Vec<_> = initial.iter().map(|&initial| self.phi(initial)).collect();
        let next = step(self, &phis);
        self.feed(&phis, next);
        phis
    }

    /// A phi of the body, to be fed later.
    pub fn phi(&mut self, initial: Id) -> Id {
        self.place(Node::new(Op::Phi, self.ty(initial), &[initial]), Section::Body)
    }

    /// Gives phis of the body their values for the next block.
    pub fn feed(&mut self, phis: &[Id], next: impl IntoIterator<Item = Id>) {
        let feeds = next.into_iter().map(|from| Feed { from, distance: 1 });
        self.graph.feeds.extend(phis.iter().copied().zip(feeds));
    }

    /// The approximate value of a float, if it is computed at compile time.
    pub fn estimate(&self, id: Id) -> Option<f64> {
        self.estimates.get(&id).copied()
    }

    /// The estimate for a new node, from those of its operands.
    fn evaluate(&self, node: &Node) -> Option<f64> {
        let operands: Option<SmallVec<[_; 3]>> =
            node.operands.iter().map(|&id| self.estimate(id)).collect();
        Some(match (node.op, &operands?[..]) {
            (Op::Float(bits), _) => f64::from_bits(bits),
            (Op::Cast(Cast::Float), &[value]) => value,
            (Op::Abs, &[value]) => value.abs(),
            (Op::Join(Operator::Add), &[a, b]) => a + b,
            (Op::Join(Operator::Mul), &[a, b]) => a * b,
            (Op::Sub, &[a, b]) => a - b,
            (Op::QUOTIENT, &[a, b]) => a / b,
            _ => return None,
        })
    }

    /// The value of an integer constant, or of a float constant that is a small whole number.
    fn whole_value(&self, id: Id) -> Option<i64> {
        let is_exact = |value: &f64| value.fract() == 0.0 && value.abs() <= EXACT_IN_ANY_FLOAT;
        let node = &self.graph[id];
        node.int_value().or_else(|| Some(node.float_value().filter(is_exact)? as i64))
    }

    /// Floats get here only under flags that allow these identities, and a float zero only as a
    /// coefficient that the original does not have. What is not folded exactly here, LLVM folds
    /// when it is written.
    fn fold(&mut self, node: &Node) -> Option<Id> {
        if node.origin.is_some() {
            return None;
        }
        let ty = node.ty;
        let values: SmallVec<[_; 2]> =
            node.operands.iter().take(3).map(|&id| self.whole_value(id).map(i128::from)).collect();
        let whole = match (node.op, &values[..]) {
            (Op::Join(Operator::Add), &[Some(a), Some(b)]) => a + b,
            (Op::Join(Operator::Mul), &[Some(a), Some(b)]) => a * b,
            (Op::Sub, &[Some(a), Some(b)]) => a - b,
            (Op::REMAINDER, &[Some(a @ 0..), Some(b @ 1..)]) => a % b,
            (Op::Cast(Cast::Truncate | Cast::SignExtend | Cast::Float), &[Some(a)]) => a,
            (Op::Cast(Cast::ZeroExtend), &[Some(a @ 0..)]) => a,
            (Op::Join(Operator::Mul), [Some(0), _] | [_, Some(0)]) => 0,
            (Op::Join(Operator::Add | Operator::Xor) | Op::Sub | Op::Offset, [_, Some(0)])
            | (Op::Join(Operator::Mul), [_, Some(1)]) => return Some(node.operands[0]),
            (Op::Join(Operator::Add), [Some(0), _]) | (Op::Join(Operator::Mul), [Some(1), _]) => {
                return Some(node.operands[1]);
            }
            _ => return None,
        };
        let fits = match ty.bits() {
            _ if ty.is_float() => whole.abs() as f64 <= EXACT_IN_ANY_FLOAT,
            ..=64 => true,
            _ => i64::try_from(whole).is_ok(),
        };
        fits.then(|| self.number(ty, whole as i64))
    }
}

/// `value` as a constant of this type holds it: in one bit, 1 is -1.
fn wrap(value: i64, ty: Type) -> i64 {
    let unused = if ty.is_int() { 64 - ty.bits().min(64) } else { 0 };
    value << unused >> unused
}
