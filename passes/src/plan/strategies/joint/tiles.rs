//! Loads a few neighbours from each lane's row at once, and turns them into one vector each.

use crate::plan::assumptions::affine::Affine;
use crate::plan::assumptions::independence::Independence;
use crate::plan::problem::trace::{Inner, Item, Trace};
use crate::plan::{Id, Program, Type};

/// Shuffles are cheap within this many bits.
const PART_BITS: u32 = 128;
/// More neighbours than this would not stay in registers.
const WIDEST: u32 = 4;

/// The loads of one inner loop that rows could serve.
pub struct Tiles<'a> {
    loads: Vec<RowLoad<'a>>,
    width: u32,
}

struct RowLoad<'a> {
    id: Id,
    address: &'a Affine,
    ty: Type,
    size: i64,
    step: i64,
}

/// Some neighbours in every lane's row.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tile {
    /// A load of the loop, and how many bytes past its first address the tile starts.
    pub origin: Id,
    pub distance: i64,
    pub count: u32,
}

impl<'a> Tiles<'a> {
    pub fn new(trace: &Trace, facts: &'a Independence, inner: &Inner, width: u32) -> Self {
        let row_load = |item: &Item| {
            let &Item::Do(id) = item else { return None };
            let (address, ty) = (facts.address(trace, id)?, trace.graph()[id].ty);
            let size = i64::from(ty.bits() / 8);
            let stride = address
                .constant_step(trace, trace.iteration)
                .filter(|_| !trace.differs_by_lane(address.base));
            let is_spread = stride.is_none_or(|it| it.abs() > size);
            let step = address.constant_step(trace, inner.counter)?;
            (ty.is_packed() && is_spread).then_some(RowLoad { id, address, ty, size, step })
        };
        // A tile loads early, which a store might notice.
        let is_innermost = !inner.body.iter().any(|it| matches!(it, Item::Loop(_)));
        let suits = width > 1 && is_innermost && !trace.has_joint_stores();
        Self { loads: inner.body.iter().filter(|_| suits).filter_map(row_load).collect(), width }
    }

    /// How many iterations at a time put the most loads in tiles.
    pub fn unrolling(&self) -> u32 {
        let served = |unrolling| {
            self.loads.iter().filter(|it| self.find(it.id, 0, unrolling).is_some()).count()
        };
        [WIDEST, 2, 1].into_iter().max_by_key(|&it| served(it)).expect("there are choices")
    }

    /// The tile that holds what `id` loads in one of so many iterations, and its place there. The
    /// original loads all of the tile in those iterations.
    pub fn find(&self, id: Id, iteration: u32, unrolling: u32) -> Option<(Tile, usize)> {
        let load = self.loads.iter().find(|it| it.id == id)?;
        let count =
            Some((PART_BITS / load.ty.bits()).min(WIDEST).min(self.width)).filter(|&it| it > 1)?;
        let row = Vec::from_iter(
            self.loads.iter().filter(|it| it.ty == load.ty && it.address.moves_with(load.address)),
        );
        let at = |it: &RowLoad, iteration: u32| it.address.offset + i64::from(iteration) * it.step;
        let is_loaded =
            |offset| row.iter().any(|it| (0..unrolling).any(|when| at(it, when) == offset));
        let own = at(load, iteration);
        let below = (1..).take_while(|back| is_loaded(own - back * load.size)).count();
        let place = below % count as usize;
        let start = own - place as i64 * load.size;
        let is_whole = (0..count.into()).all(|it: i64| is_loaded(start + it * load.size));
        is_whole.then_some((
            Tile { origin: row[0].id, distance: start - row[0].address.offset, count },
            place,
        ))
    }
}

/// Turns a vector of neighbours for each lane into a vector of lanes for each neighbour.
pub fn transpose(program: &mut Program, rows: &[Id]) -> Vec<Id> {
    let (width, count) = (rows.len() as i64, program.ty(rows[0]).lane_count() as usize);
    // Each register gets every `count`th row, so that no later shuffle leaves its part.
    let gather = |first| {
        let mut pieces = Vec::from_iter(rows.iter().copied().skip(first).step_by(count));
        while pieces.len() > 1 {
            let both = Vec::from_iter(0..2 * i64::from(program.ty(pieces[0]).lane_count()));
            pieces = pieces.chunks(2).map(|it| program.shuffle(it[0], it[1], &both)).collect();
        }
        pieces[0]
    };
    let mut vectors = Vec::from_iter((0..count).map(gather));
    for _ in 0..count.ilog2() {
        let zip = |place: usize| {
            let (count, half) = (count as i64, place as i64 % 2 * count as i64 / 2);
            let choices =
                (0..width).map(|it| it / count * count + half + it % count / 2 + it % 2 * width);
            program.shuffle(
                vectors[place / 2],
                vectors[place / 2 + count as usize / 2],
                &Vec::from_iter(choices),
            )
        };
        vectors = (0..count).map(zip).collect();
    }
    vectors
}
