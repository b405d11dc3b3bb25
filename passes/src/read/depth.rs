//! Finds the code that is too deep to put to LLVM's scalar evolution.
//!
//! That analysis recurses through operands, so a long chain overflows the stack of LLVM 14. For
//! each loop it also reads every branch on the way there, and combines the exit tests of the loops
//! that lead straight to it. That is cubic in a run of loops.

use std::cell::OnceCell;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{BasicBlock, Function, Instruction, Opcode};

/// The longest chain of instructions, and the longest path of blocks, that is analysed.
const DEEPEST: usize = 1000;
/// The most loops in a row, with no other way between them, that are analysed.
const MOST_IN_A_ROW: usize = 50;

/// Says what may be analysed. It measures a function once, and only if that is large.
pub struct Depths<'f> {
    function: &'f Function,
    shallow: OnceCell<Option<FxHashSet<Instruction<'f>>>>,
}

impl<'f> Depths<'f> {
    pub fn new(function: &'f Function) -> Self {
        Self { function, shallow: OnceCell::new() }
    }

    pub fn allow(&self, instructions: impl IntoIterator<Item = Instruction<'f>>) -> bool {
        let function = self.function;
        let measure =
            || function.instructions().nth(DEEPEST).map(|_| shallow_instructions(function));
        let shallow = self.shallow.get_or_init(measure).as_ref();
        shallow.is_none_or(|shallow| instructions.into_iter().all(|it| shallow.contains(&it)))
    }
}

/// The instructions whose evolution is safe and quick to ask for.
fn shallow_instructions(function: &Function) -> FxHashSet<Instruction<'_>> {
    let blocks = near_blocks(function);
    let chains = chain_depths(function);
    // Any query may lead to a branch's condition, to prove that nothing wraps.
    let is_condition = |it: &Instruction| {
        matches!(it.opcode(), Opcode::LLVMICmp | Opcode::LLVMBr | Opcode::LLVMSwitch)
    };
    if chains.iter().any(|(it, depth)| *depth > DEEPEST && is_condition(it)) {
        return FxHashSet::default();
    }
    let shallow =
        chains.into_iter().filter(|&(it, depth)| depth <= DEEPEST && blocks.contains(&it.block()));
    shallow.map(|(instruction, _)| instruction).collect()
}

/// How far a block is from the entry, by no back edge.
#[derive(Clone, Copy, Default)]
struct Distance {
    blocks: usize,
    /// The loops that were entered since two paths last met.
    loops: usize,
}

/// The reachable blocks that are within both limits.
fn near_blocks<'f>(function: &'f Function) -> FxHashSet<BasicBlock<'f>> {
    let order = Vec::from_iter(function.reverse_postorder());
    let (mut seen, mut headers) = (FxHashSet::default(), FxHashSet::default());
    for &block in &order {
        seen.insert(block);
        // A loop with no phi has no count.
        headers.extend(
            block.successors().filter(|it| seen.contains(it) && it.phis().next().is_some()),
        );
    }
    let mut reached: FxHashMap<BasicBlock, Distance> = FxHashMap::default();
    let is_near = |block: &BasicBlock<'f>| {
        let before = reached.get(block).copied().unwrap_or_default();
        let (blocks, loops) =
            (before.blocks + 1, before.loops + usize::from(headers.contains(block)));
        for next in block.successors() {
            let meet =
                |it: &mut Distance| *it = Distance { blocks: blocks.max(it.blocks), loops: 0 };
            reached.entry(next).and_modify(meet).or_insert(Distance { blocks, loops });
        }
        blocks <= DEEPEST && loops <= MOST_IN_A_ROW
    };
    order.into_iter().filter(is_near).collect()
}

/// A bound on the longest chain of operands from each instruction. A cycle counts in full, and a
/// load ends a chain.
fn chain_depths(function: &Function) -> Vec<(Instruction<'_>, usize)> {
    let mut graph = DiGraph::<Instruction, ()>::new();
    let nodes: FxHashMap<_, _> =
        function.instructions().map(|it| (*it, graph.add_node(it))).collect();
    for user in function.instructions().filter(|it| it.opcode() != Opcode::LLVMLoad) {
        for &operand in user.operands().filter_map(|operand| nodes.get(&operand)) {
            graph.add_edge(nodes[&*user], operand, ());
        }
    }
    let mut depths = vec![0; graph.node_count()];
    // Each component comes after those that it points to.
    for members in kosaraju_scc(&graph) {
        let operands = members.iter().flat_map(|&member| graph.neighbors(member));
        let below = operands.map(|operand| depths[operand.index()]).fold(0, usize::max);
        members.iter().for_each(|member| depths[member.index()] = below + members.len());
    }
    graph.node_weights().copied().zip(depths).collect()
}
