//! Reads where a loop's loads and stores go from one iteration to the next.

use super::depth::Depths;
use super::region::{Code, Region, Values};
use crate::ir::{Evolution, Function, Loop, Scev, Value};
use crate::plan::problem::memory::{self, Access};
use crate::plan::{Element, Id, Lanes, Op};

/// With more loads and stores than this, comparing their addresses takes too long.
const MOST_ACCESSES: usize = 256;

/// The plain loads and stores of an innermost loop, in program order.
pub struct Memory<'f> {
    pub accesses: Vec<Access>,
    addresses: Vec<Scev<'f>>,
    evolution: Evolution<'f>,
    pub of_loop: Loop<'f>,
}

impl<'f> Memory<'f> {
    /// Reads the accesses, and tells the graph which loads read earlier iterations' stores. None
    /// unless the region is an innermost loop that is small enough to analyse.
    pub fn read(
        function: &'f Function,
        region: &Region<'f>,
        depths: &Depths<'f>,
        code: &mut Code<'f>,
    ) -> Option<Self> {
        let of_loop = region.innermost_loop()?;
        let is_access = |id: &Id| matches!(code.graph[*id].op, Op::Load | Op::Store);
        let ids: Vec<Id> = code.graph.order.iter().copied().filter(is_access).collect();
        if ids.len() > MOST_ACCESSES || !depths.allow(region.instructions()) {
            return None;
        }
        let evolution = function.evolution();
        let mut memory = Self { accesses: Vec::new(), addresses: Vec::new(), evolution, of_loop };
        for id in ids {
            let instruction = code.values.instruction(id);
            let is_store = code.graph[id].op == Op::Store;
            let ty = if is_store { instruction.operand(0) } else { *instruction }.ty();
            let address = evolution.of(instruction.pointer())?;
            let size = function.size_of(ty).try_into().ok()?;
            // Nothing bounds the size of a scalable vector, nor of an aggregate that may hold one.
            let is_sized = !matches!(ty.describe().lanes, Lanes::Scalable(_))
                && ty.describe().element != Element::Other;
            let step = memory.step(address).filter(|_| is_sized);
            let relative = step.and_then(|step| memory.relative(address, step));
            let (family, offset) = relative.unwrap_or((memory.accesses.len(), 0));
            memory.accesses.push(Access { id, is_store, size, step, family, offset });
            memory.addresses.push(address);
        }
        memory::add_feeds(&mut code.graph, &memory.accesses);
        Some(memory)
    }

    /// The address of the load or store `id`.
    pub fn address(&self, id: Id) -> Scev<'f> {
        self.addresses[self.accesses.partition_point(|access| access.id < id)]
    }

    /// The places of a store and another access that may touch the same bytes, in any iterations.
    pub fn may_alias(&self, values: &Values<'f>) -> Vec<(usize, usize)> {
        let located = |place: usize| {
            let is_invariant = |base: &Value| {
                base.as_instruction().is_none_or(|it| !self.of_loop.contains(it.block()))
            };
            let base = self.evolution.base(self.addresses[place]).filter(is_invariant)?;
            Some((values.instruction(self.accesses[place].id), base))
        };
        let is_apart = |a, b| {
            located(a).zip(located(b)).is_some_and(|(a, b)| self.evolution.never_alias(a, b))
        };
        let may_alias = |&(a, b): &(usize, usize)| {
            let (first, second) = (&self.accesses[a], &self.accesses[b]);
            (first.is_store || second.is_store)
                && (first.family == second.family || !is_apart(a, b))
        };
        let places = 0..self.accesses.len();
        let pairs = places.flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        pairs.filter(may_alias).collect()
    }

    fn step(&self, address: Scev<'f>) -> Option<i64> {
        if self.evolution.is_invariant(address, self.of_loop) {
            return Some(0);
        }
        self.evolution.step(address, self.of_loop)?.constant().filter(is_small)
    }

    /// The family that an address with this step belongs to, and its offset there.
    fn relative(&self, address: Scev<'f>, step: i64) -> Option<(usize, i64)> {
        let is_founder = |place: &usize| {
            self.accesses[*place].family == *place && self.accesses[*place].step == Some(step)
        };
        (0..self.accesses.len()).filter(is_founder).find_map(|family| {
            let offset = self.evolution.distance(address, self.addresses[family]);
            Some((family, offset?.constant().filter(is_small)?))
        })
    }
}

/// Whether plans can multiply this many bytes by a block's size without overflow.
fn is_small(bytes: &i64) -> bool {
    i32::try_from(*bytes).is_ok()
}
