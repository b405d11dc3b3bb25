//! Composes an inner loop's loads and stores for all lanes of a group.
//!
//! | the lanes' addresses | become |
//! |---|---|
//! | Are all the same | One scalar |
//! | Are neighbours | One vector for each part |
//! | Each walk along a row | [Tiles](super::tiles) |
//! | Are anything else | One scalar for each lane |

use rustc_hash::FxHashMap;

use super::lanes::Lanes;
use super::tiles::{Tile, Tiles, transpose};
use crate::plan::assumptions::affine::Affine;
use crate::plan::{Id, Node, Op, Operator};

/// The iterations of an inner loop that are being composed together.
pub struct Block<'a> {
    pub tiles: Tiles<'a>,
    /// The loop's counter, and its value in the first of them.
    pub counter: Id,
    pub first: Id,
    /// Which of how many is at hand.
    pub iteration: u32,
    pub unrolling: u32,
    pub loaded: FxHashMap<(Tile, usize), Vec<Id>>,
}

impl Lanes<'_, '_> {
    /// Does a load or a division.
    pub fn produce(&mut self, id: Id, mut block: Option<&mut Block>) -> Vec<Id> {
        let node = &self.trace.graph()[id];
        if !self.trace.differs_by_lane(id) {
            return vec![self.in_lane(id, 0, 0)];
        }
        self.is_unfit |= self.width > 1 && !node.ty.is_packed();
        let parts = 0..self.starts.len();
        let in_part = |part| {
            if let Some((address, descends)) = self.neighbours(id, part) {
                let load = Node {
                    ty: node.ty.widened(self.width),
                    operands: [address][..].into(),
                    ..node.clone()
                };
                let vector = self.group.code.act(load);
                return self.reverse_if(descends, vector);
            }
            block.as_deref_mut().and_then(|block| self.in_tile(id, part, block)).unwrap_or_else(
                || {
                    let lanes =
                        Vec::from_iter((0..self.width).map(|lane| self.in_lane(id, part, lane)));
                    if self.width == 1 { lanes[0] } else { self.program().vector(&lanes) }
                },
            )
        };
        parts.map(in_part).collect()
    }

    pub fn store(&mut self, id: Id) {
        let node = &self.trace.graph()[id];
        for part in 0..self.starts.len() {
            let Some((address, descends)) = self.neighbours(id, part) else {
                (0..self.width).for_each(|lane| _ = self.in_lane(id, part, lane));
                continue;
            };
            let value = self.vector(node.operands[0], part);
            let operands = [self.reverse_if(descends, value), address][..].into();
            self.group.code.act(Node { operands, ..node.clone() });
        }
    }

    /// Does an item for one lane.
    fn in_lane(&mut self, id: Id, part: usize, lane: u32) -> Id {
        let mut node = self.trace.graph()[id].clone();
        let address =
            self.group.facts.address(self.trace, id).map(|it| self.address(it, part, lane));
        let values = node.operands.len() - usize::from(address.is_some());
        node.operands = node.operands[..values]
            .iter()
            .map(|&it| self.scalar(it, part, lane))
            .chain(address)
            .collect();
        self.group.code.act(node)
    }

    /// If a part's lanes are neighbours in memory: the lowest address, and whether they descend.
    fn neighbours(&mut self, id: Id, part: usize) -> Option<(Id, bool)> {
        let (trace, node) = (self.trace, &self.trace.graph()[id]);
        let address =
            self.group.facts.address(trace, id).filter(|it| !trace.differs_by_lane(it.base))?;
        let ty = if node.op == Op::Store { trace.graph()[node.operands[0]].ty } else { node.ty };
        let stride = address.constant_step(trace, trace.iteration)?;
        (self.width > 1 && ty.is_packed() && stride.abs() == i64::from(ty.bits() / 8))
            .then_some(())?;
        Some((self.address(address, part, if stride < 0 { self.width - 1 } else { 0 }), stride < 0))
    }

    fn reverse_if(&mut self, descends: bool, vector: Id) -> Id {
        let choices = Vec::from_iter((0..i64::from(self.width)).rev());
        if descends { self.program().shuffle(vector, vector, &choices) } else { vector }
    }

    fn in_tile(&mut self, id: Id, part: usize, block: &mut Block) -> Option<Id> {
        let (tile, place) = block.tiles.find(id, block.iteration, block.unrolling)?;
        let load_tile = || {
            let (node, address) = (
                &self.trace.graph()[tile.origin],
                self.group.facts.address(self.trace, tile.origin),
            );
            let mut address = address.expect("it has a row").clone();
            address.offset += tile.distance;
            let now = self.bound.insert(block.counter, vec![block.first]);
            let rows = Vec::from_iter((0..self.width).map(|lane| {
                let operands = [self.address(&address, part, lane)][..].into();
                self.group.code.act(Node {
                    ty: node.ty.widened(tile.count),
                    operands,
                    ..node.clone()
                })
            }));
            self.bound.extend(now.map(|it| (block.counter, it)));
            transpose(self.program(), &rows)
        };
        Some(block.loaded.entry((tile, part)).or_insert_with(load_tile)[place])
    }

    /// The lane's row comes first and the constant last, which suits how processors address.
    fn address(&mut self, address: &Affine, part: usize, lane: u32) -> Id {
        let mut pointer = self.scalar(address.base, part, lane);
        for &(counter, step) in &address.steps {
            let count = match self.bound.get(&counter) {
                Some(values) => values[0],
                None => {
                    let (done, start) = (self.group.given.done, self.starts[part]);
                    let first = self.program().join(Operator::Add, done, start);
                    self.program().plus(first, lane)
                }
            };
            let step = self.group.copy(step);
            let distance = self.program().join(Operator::Mul, count, step);
            pointer = self.program().displace(pointer, distance);
        }
        let offset = self.program().index(address.offset);
        self.program().displace(pointer, offset)
    }
}
