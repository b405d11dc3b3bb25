//! The dependence graph: the operations of a loop or of straight-line code, and what each reads.
//! Plans add their operations to the same graph, so one cost model judges old and new code.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::op::{Flags, Op, Operator, Traits};
use super::ty::Type;

#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    /// The operations that run, each after its operands. Inputs and constants are not among them.
    pub order: Vec<Id>,
    /// The first operation of each basic block, ascending.
    pub block_starts: Vec<Id>,
    /// Where phis and loads get their values, if that is known.
    pub feeds: FxHashMap<Id, Feed>,
    pub scope: Scope,
    /// Whether it is a loop with another around it or inside it.
    pub is_in_nest: bool,
}

/// What a graph was read from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Straight,
    /// The blocks of a loop that lie outside its inner loops.
    OuterLoop,
    InnermostLoop,
}

/// A node's place in its graph. Operations that were read from IR ascend in program order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    pub ty: Type,
    pub operands: SmallVec<[Id; 4]>,
    pub flags: Flags,
    pub traits: Traits,
    /// The instruction that a planned node is a copy of.
    pub origin: Option<Id>,
}

/// A value that reaches a phi or a load from `distance` iterations back.
#[derive(Clone, Copy, Debug)]
pub struct Feed {
    /// The phi's value on the back edge, or the store that the load reads.
    pub from: Id,
    pub distance: u32,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = (Id, &Node)> {
        Id::all().zip(&self.nodes)
    }

    /// The phis of the loop's header.
    pub fn phis(&self) -> &[Id] {
        &self.order[..self.order.partition_point(|&id| self[id].op == Op::Phi)]
    }

    /// Whether an operation of this kind runs.
    pub fn has(&self, op: Op) -> bool {
        self.order.iter().any(|&id| self[id].op == op)
    }

    pub fn has_effects(&self) -> bool {
        self.order.iter().any(|&id| self[id].has_effects())
    }

    /// The id that the next node will get.
    pub fn next_id(&self) -> Id {
        Id(self.nodes.len() as u32)
    }

    pub fn push(&mut self, node: Node) -> Id {
        let id = self.next_id();
        self.nodes.push(node);
        id
    }

    /// Forgets the nodes from `first` on.
    pub fn truncate(&mut self, first: Id) {
        self.nodes.truncate(first.index());
    }

    /// The start of the basic block that holds `id`.
    pub fn block_of(&self, id: Id) -> Id {
        self.block_starts[self.block_starts.partition_point(|&start| start <= id) - 1]
    }

    /// The operands of `id` in this iteration and, for a phi or a load, its feed.
    pub fn sources(&self, id: Id) -> impl Iterator<Item = Feed> {
        let node = &self[id];
        let fed = matches!(node.op, Op::Phi | Op::Load);
        let feed = fed.then(|| self.feeds.get(&id).copied()).flatten();
        let operands = if node.op == Op::Phi { &[] } else { &node.operands[..] };
        operands.iter().map(|&from| Feed { from, distance: 0 }).chain(feed)
    }
}

impl Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.index()]
    }
}

impl IndexMut<Id> for Graph {
    fn index_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}

impl Feed {
    /// Stores of up to this many iterations back have yet to reach memory. A scalar load can take
    /// its value from one, but a vector load across several must wait.
    pub const IN_FLIGHT: u32 = 4;
}

impl Id {
    pub fn all() -> impl Iterator<Item = Id> {
        (0..).map(Id)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The ids from this one up to, but not including, `end`.
    pub fn until(self, end: Id) -> impl DoubleEndedIterator<Item = Id> {
        (self.0..end.0).map(Id)
    }
}

impl Node {
    pub fn new(op: Op, ty: Type, operands: &[Id]) -> Self {
        let (flags, traits) = Default::default();
        Self { op, ty, operands: operands.into(), flags, traits, origin: None }
    }

    pub fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.op, Op::Int(_) | Op::Float(_))
    }

    /// Whether its value is there before the graph's code starts.
    pub fn is_given(&self) -> bool {
        self.is_constant() || self.op == Op::Input
    }

    pub fn int_value(&self) -> Option<i64> {
        match self.op {
            Op::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn float_value(&self) -> Option<f64> {
        match self.op {
            Op::Float(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub fn has_one_use(&self) -> bool {
        self.traits.contains(Traits::SINGLE_USE)
    }

    pub fn has_effects(&self) -> bool {
        self.traits.contains(Traits::EFFECTS)
    }

    /// The pointer that a load or a store goes through.
    pub fn address(&self) -> Id {
        *self.operands.last().expect("an access has an address")
    }

    /// The operator whose chains this operation can be part of.
    pub fn operator(&self) -> Option<Operator> {
        match self.op {
            Op::Join(operator) => Some(operator),
            Op::Sub | Op::Neg | Op::MulAdd => Some(Operator::Add),
            _ => None,
        }
    }

    /// Whether the operation may trade operands with its neighbours in a chain.
    pub fn may_regroup(&self) -> bool {
        let needed = match self.operator() {
            _ if !self.ty.is_float() => Flags::empty(),
            Some(Operator::Add) => Flags::REASSOC | Flags::NO_SIGNED_ZEROS,
            // A signalling NaN, or a zero of either sign, would make the order matter.
            Some(Operator::MinNum | Operator::MaxNum) => {
                Flags::REASSOC | Flags::NO_SIGNED_ZEROS | Flags::NO_NANS
            }
            _ => Flags::REASSOC,
        };
        self.flags.contains(needed)
    }
}
