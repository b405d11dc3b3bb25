//! A loop with the loops inside it, and the values that cross its edge.

use rustc_hash::{FxHashMap, FxHashSet};

use super::region::{self, Region};
use crate::ir::{BasicBlock, Function, Instruction, Loop, Opcode, Value};

/// An innermost loop, or one whose inner loops are all innermost.
pub struct Nest<'f> {
    pub l: Loop<'f>,
    /// The blocks that are in no inner loop.
    pub own: Region<'f>,
    pub inner: Vec<Region<'f>>,
}

/// An edge that leaves a loop: a block, and which of its successors.
#[derive(Clone, Copy)]
pub struct ExitEdge<'f> {
    pub from: BasicBlock<'f>,
    successor: usize,
}

/// The nests of `function`, in an order that edits keep.
pub fn nests(function: &Function) -> Vec<Nest<'_>> {
    let regions = region::regions(function);
    let mut children: FxHashMap<Loop, Vec<&Region>> = FxHashMap::default();
    for (region, parent) in regions.iter().filter_map(|it| Some((it, it.of_loop?.parent()?))) {
        children.entry(parent).or_default().push(region);
    }
    let mut by_header = FxHashMap::default();
    for (own, l) in regions.iter().filter_map(|it| Some((it, it.of_loop?))) {
        let inner = children.remove(&l).unwrap_or_default();
        if inner.iter().all(|region| region.innermost_loop().is_some()) {
            let (own, inner) = (own.clone(), inner.into_iter().cloned().collect());
            by_header.insert(l.header(), Nest { l, own, inner });
        }
    }
    function.blocks().filter_map(|block| by_header.remove(&block)).collect()
}

impl<'f> Nest<'f> {
    /// The header comes first.
    pub fn blocks(&self) -> impl Iterator<Item = BasicBlock<'f>> {
        [&self.own].into_iter().chain(&self.inner).flat_map(|region| region.blocks.iter().copied())
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'f>> {
        self.blocks().flat_map(BasicBlock::instructions).filter(|it| !it.is_debug_info())
    }

    pub fn loops(&self) -> impl Iterator<Item = Loop<'f>> {
        [&self.own].into_iter().chain(&self.inner).filter_map(|region| region.of_loop)
    }

    pub fn defines(&self, value: Value) -> bool {
        value.as_instruction().is_some_and(|it| self.l.contains(it.block()))
    }

    /// What the header's phis take from `block`.
    pub fn state_from(&self, block: BasicBlock) -> Vec<Value<'f>> {
        self.l.header().phis().filter_map(|phi| phi.incoming_from(block)).collect()
    }

    /// All that it reads from outside, other than the first values of its phis.
    pub fn inputs(&self) -> Vec<Value<'f>> {
        let header = self.l.header();
        let read = |it: Instruction<'f>| -> Vec<Value> {
            if it.block() == header && it.opcode() == Opcode::LLVMPHI {
                it.incoming().filter(|it| self.l.contains(it.1)).map(|it| it.0).collect()
            } else {
                it.all_operands().collect()
            }
        };
        let mut seen = FxHashSet::default();
        let read = self.instructions().flat_map(read);
        read.filter(|&it| is_passed(it) && !self.defines(it) && seen.insert(it)).collect()
    }

    /// Its values that are used after it.
    pub fn outputs(&self) -> Vec<Instruction<'f>> {
        self.instructions().filter(|it| it.users().any(|user| !self.defines(*user))).collect()
    }

    /// One edge for each block and place that it leaves to.
    pub fn exits(&self) -> Vec<ExitEdge<'f>> {
        let mut seen = FxHashSet::default();
        let edges = self.blocks().flat_map(|from| {
            (0..from.successors().len()).map(move |successor| ExitEdge { from, successor })
        });
        edges.filter(|it| !self.l.contains(it.to()) && seen.insert((it.from, it.to()))).collect()
    }
}

impl<'f> ExitEdge<'f> {
    pub fn to(self) -> BasicBlock<'f> {
        self.from.successors().nth(self.successor).expect("the edge exists")
    }
}

/// Whether another function must be given the value. That includes the addresses of variables:
/// LLVM's alias analysis remembers which of them no parameter can point to. The linker may
/// discard a label with its function.
pub fn is_passed(value: Value) -> bool {
    value.as_instruction().is_some() || value.is_parameter() || value.is_address_constant()
}
