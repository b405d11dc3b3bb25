//! A loop with the loops inside it, and the values that cross its edge.

use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};

use super::region::{self, Region};
use crate::ir::{BasicBlock, Function, Instruction, Loop, Opcode, Value};

/// A loop's versions see one level inside it, and the lanes of a nest two.
pub const LEVELS_OF_LOOP: usize = 2;
pub const LEVELS_OF_NEST: usize = 3;

/// A loop, with all the loops inside it.
pub struct Nest<'f> {
    pub l: Loop<'f>,
    /// The blocks that are in no inner loop.
    pub own: Region<'f>,
    /// At any depth, each after those that come before it in an iteration.
    pub inner: Vec<Region<'f>>,
}

/// An edge that leaves a loop: a block, and which of its successors.
#[derive(Clone, Copy)]
pub struct ExitEdge<'f> {
    pub from: BasicBlock<'f>,
    successor: usize,
}

/// The nests of `function` that have at most so many `levels`, in an order that edits keep.
pub fn nests(function: &Function, levels: usize) -> Vec<Nest<'_>> {
    let mut by_header: FxHashMap<BasicBlock, Nest> = FxHashMap::default();
    for own in region::regions(function) {
        let Some(l) = own.of_loop else { continue };
        for (outer, level) in successors(l.parent(), |it| it.parent()).zip(2..=levels + 1) {
            match by_header.get_mut(&outer.header()) {
                Some(nest) if level <= levels => nest.inner.push(own.clone()),
                _ => drop(by_header.remove(&outer.header())),
            }
        }
        by_header.insert(l.header(), Nest { l, own, inner: Vec::new() });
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

    /// How many loops lie around its deepest block.
    pub fn levels(&self) -> usize {
        let depth = |l| {
            successors(Some(l), |it: &Loop<'f>| it.parent()).take_while(|&it| it != self.l).count()
        };
        self.loops().map(depth).fold(0, usize::max) + 1
    }

    /// The blocks of one of its inner loops that lie in no deeper one.
    pub fn region(&self, l: Loop<'f>) -> &Region<'f> {
        self.inner.iter().find(|it| it.of_loop == Some(l)).expect("it is in the nest")
    }

    /// The loops that lie directly in one of its loops.
    pub fn children(&self, parent: Loop<'f>) -> Vec<Loop<'f>> {
        self.loops().filter(|l| l.parent() == Some(parent)).collect()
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
