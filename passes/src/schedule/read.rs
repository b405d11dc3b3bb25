//! Takes the basic blocks out of a region's graph.

use rustc_hash::FxHashMap;

use super::options::{self, Options};
use super::order::Order;
use crate::ir::{self, BasicBlock, Function, Instruction, Numbering, Opcode};
use crate::plan::schedule::{Kind, Link, Listing, Problem, Unserved};
use crate::plan::{Id, Machine, Op, Work};
use crate::read::region::Code;

/// The operations of one block.
pub struct Body<'f> {
    pub block: BasicBlock<'f>,
    pub listing: Listing,
    /// False if there were too many memory accesses to compare each pair.
    pub is_order_exact: bool,
}

/// The operations of each block of `code`.
pub fn blocks<'a>(code: &'a Code) -> impl Iterator<Item = &'a [Id]> {
    code.graph.order.chunk_by(|&a, &b| code.graph.block_of(a) == code.graph.block_of(b))
}

impl<'f> Body<'f> {
    /// Reads one of [`blocks`].
    pub fn read(function: &'f Function, code: &Code<'f>, ids: &[Id]) -> Self {
        let instruction = |id| code.values.instruction(id);
        let operations: Vec<_> = ids.iter().map(|&id| (id, kind(function, code, id))).collect();
        let working = operations.iter().filter(|(_, kind)| *kind != Kind::Free);
        let accesses = working.map(|&(id, _)| (id, instruction(id)));
        let accesses: Vec<_> = accesses.filter(|(_, it)| !it.effect().is_empty()).collect();

        let mut hidden: FxHashMap<Id, Vec<_>> = FxHashMap::default();
        let mut order = Order::new(function, accesses.len());
        for (id, access) in accesses {
            hidden.insert(id, order.add(id, access).map(|it| (it, Link::Order)).collect());
        }
        let by_value: FxHashMap<_, _> = ids.iter().map(|&id| (*instruction(id), id)).collect();
        for &id in ids.iter().filter(|&&id| instruction(id).is_call()) {
            let operands = instruction(id).other_operands().filter_map(|it| by_value.get(&it));
            hidden.entry(id).or_default().extend(operands.map(|&it| (it, Link::Value)));
        }
        let block = instruction(ids[0]).block();
        Self { block, listing: Listing { operations, hidden }, is_order_exact: order.is_exact() }
    }

    /// The block as it stands. It is an error if the datapath cannot run it.
    pub fn problem<'a>(
        &self,
        function: &Function,
        code: &Code,
        options: &'a Options,
    ) -> Problem<'a> {
        let operations = self.listing.operations.iter().copied();
        Problem::new(&options.datapath, &code.graph, operations, &self.listing.hidden)
            .unwrap_or_else(|Unserved { node, resource }| {
                let instruction = code.values.instruction(node);
                let opcode = instruction.opcode_name();
                let subject = match instruction.ty().is_sized() {
                    true => format!(
                        "'{} = {opcode}'",
                        Numbering::default().names(function).value(*instruction)
                    ),
                    false => format!("a {opcode}"),
                };
                ir::fail(&format!(
                    "{}=0, but {subject} in function '{}' needs one",
                    options::count_of(resource).name,
                    function.name().escape_debug(),
                ))
            })
    }
}

/// The graph lumps together what a processor treats alike; the instruction tells those apart.
pub fn kind(function: &Function, code: &Code, id: Id) -> Kind {
    let machine = Machine { hardware: None, lowering: &function.target() };
    let node = &code.graph[id];
    let is_vague = matches!(node.op, Op::Other(work) if work != Work::Free);
    let precise = is_vague.then(|| precise_kind(code.values.instruction(id), node.op)).flatten();
    precise.unwrap_or_else(|| Kind::of(&code.graph, node, machine))
}

fn precise_kind(instruction: Instruction, op: Op) -> Option<Kind> {
    use Opcode::*;
    Some(match instruction.opcode() {
        LLVMAlloca | LLVMExtractValue | LLVMIndirectBr | LLVMLandingPad | LLVMResume => Kind::Free,
        LLVMLoad | LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMVAArg => Kind::Load,
        LLVMStore => Kind::Store,
        LLVMFRem => Kind::Divide,
        _ => match instruction.intrinsic()?.get(1..)? {
            name if name.starts_with("mul.") => Kind::Multiply,
            name if name.starts_with("add.") || name.starts_with("sub.") => Kind::Add,
            // Rounding to a whole number, which is no cast.
            _ if op == Op::Other(Work::Convert) => Kind::Logic,
            _ => return None,
        },
    })
}
