//! The inputs and the memory that both runs of a trial see.

use rustc_hash::FxHashMap;

use crate::plan::operations::field::hash;
use crate::plan::operations::interpret::{Dice, Texture, Words, wrap};
use crate::plan::strategies::joint::assemble::Candidate;
use crate::plan::{Element, Graph, Id, Node, Op, Type};

/// No loop runs longer than this.
pub const LONGEST: u128 = 12;
/// Pointers have 32 bits. The buffer is at the start, and each array in an arena of its own.
const ARENA: u64 = 1 << 24;
pub const BUFFER_END: u128 = ARENA as u128;

#[derive(Clone, Copy)]
pub struct World<'a> {
    pub candidate: &'a Candidate,
    pub seed: u64,
    pub placing: Placing,
    /// How many outer iterations are left, and how many are over.
    pub lanes: u32,
    pub done: u32,
}

#[derive(Clone, Copy)]
pub enum Placing {
    Apart,
    Within(u64),
}

/// For each address, the last store there and its value.
pub type Stores = FxHashMap<(Id, u128), Words>;

impl World<'_> {
    pub fn dice(&self) -> Dice {
        Dice { seed: self.seed, texture: Texture::Any, disjoint_adds: true }
    }

    pub fn given(&self, id: Id, node: &Node) -> Words {
        match node.op {
            _ if id == self.candidate.given.done => [self.done.into()].into(),
            _ if id == self.candidate.given.buffer => [0].into(),
            Op::Input if node.ty.is_word() => [self.word(node.ty, hash(id))].into(),
            _ => self.dice().given(id, node),
        }
    }

    /// The result of a pure operation. Each decision comes out so that a short group runs.
    pub fn apply(&self, graph: &Graph, node: &Node, operands: &[&Words]) -> Words {
        let trace = &self.candidate.trace;
        let Some(decision) = node.origin.filter(|&it| trace.is_decision(it)) else {
            return self.dice().apply(graph, node, node.origin, operands);
        };
        let value = match operands[0][0] {
            _ if trace.limits.contains(&decision) => (self.done + self.lanes).into(),
            _ if node.ty == Type::BOOL => 1,
            // A speculative group needs an iteration for each lane.
            count if trace.is_speculative => {
                LONGEST + count % 4 + u128::from(self.lanes) * self.candidate.facts.lag as u128
            }
            count @ ..LONGEST => count,
            // A constant count may be relied on to fill whole tiles.
            count => LONGEST - 4 + count % 4,
        };
        [value].into()
    }

    /// What the load `origin` finds at an address. It sees only the stores that may alias it.
    pub fn load(&self, origin: Id, address: u128, stores: &Stores) -> Words {
        let trace = &self.candidate.trace;
        let (ty, id) = (trace.graph()[origin].ty, |place: usize| trace.accesses[place].id);
        let rivals = trace
            .rivals
            .iter()
            .map(|it| it.places.map(id))
            .filter(|it| !stores.is_empty() && it.contains(&Some(origin)));
        let stored = rivals.flatten().flatten().filter_map(|store| stores.get(&(store, address)));
        let key = stored.fold(address as u64, |key, value| hash((key, value.as_slice())));
        match trace.variation(origin).is_head() && ty.is_word() || ty.element == Element::Pointer {
            true => Words::from_elem(self.word(ty, key), ty.lane_count() as usize),
            false => {
                (0..ty.lane_count()).map(|lane| self.dice().draw(ty, hash((key, lane)))).collect()
            }
        }
    }

    /// A value that may steer: an address, or a size that is either larger or smaller than a group.
    fn word(&self, ty: Type, key: u64) -> u128 {
        let random = hash((self.seed, key));
        let value = match (ty.element, self.placing) {
            (Element::Pointer, Placing::Apart) => {
                ARENA * (32 + random % 192) + (random >> 8) % 256 * (ARENA / 256)
            }
            (Element::Pointer, Placing::Within(bytes)) => ARENA * 64 + random % bytes / 4 * 4,
            _ if self.seed % 4 == 3 => 1 + random % 8,
            _ => 70 + random % 50,
        };
        wrap(ty, value.into())
    }
}
