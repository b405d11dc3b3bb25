//! Finds the code that is too deep to put to LLVM's scalar evolution.
//!
//! That analysis recurses through operands, so a long chain overflows the stack of LLVM 14. For
//! each loop it also reads every branch on the way there, which is quadratic in a run of loops.

use std::cell::OnceCell;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Function, Instruction, Opcode};

/// The longest chain of instructions, and the longest path of blocks, that is analysed.
const DEEPEST: usize = 1000;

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
    let blocks = block_depths(function);
    let chains = chain_depths(function);
    // Any query may lead to a branch's condition, to prove that nothing wraps.
    let is_condition = |it: &Instruction| {
        matches!(it.opcode(), Opcode::LLVMICmp | Opcode::LLVMBr | Opcode::LLVMSwitch)
    };
    if chains.iter().any(|(it, depth)| *depth > DEEPEST && is_condition(it)) {
        return FxHashSet::default();
    }
    let is_near = |it: Instruction| blocks.get(&it.block()).is_some_and(|&depth| depth <= DEEPEST);
    let shallow = chains.into_iter().filter(|&(it, depth)| depth <= DEEPEST && is_near(it));
    shallow.map(|(instruction, _)| instruction).collect()
}

/// The longest path from the entry to each reachable block, by no back edge.
fn block_depths(function: &Function) -> FxHashMap<Block<'_>, usize> {
    let (mut depths, mut reached) = (FxHashMap::default(), FxHashMap::default());
    for block in function.reverse_postorder() {
        let depth = reached.get(&block).map_or(1, |before| before + 1);
        depths.insert(block, depth);
        for next in block.successors() {
            let longest = reached.entry(next).or_insert(depth);
            *longest = depth.max(*longest);
        }
    }
    depths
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
