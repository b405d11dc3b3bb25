//! Finds a function's chains, and has them planned, checked and written.

mod write;

use either::Either;

use self::write::Planned;
use super::forward::Forwarding;
use super::round::{DONE, Round, is_for_size};
use super::{pragmas, remarks, selects};
use crate::ir::{BasicBlock, Function, Instruction, Loop, Opcode, Value};
use crate::pass::Point;
use crate::plan::tree::{self, Rewrite, Tree, Verdict};
use crate::plan::{Flags, Graph, Machine, Op, Refusal, Traits, check};
use crate::read::depth::Depths;
use crate::read::memory::Memory;
use crate::read::region;
use crate::schedule;

/// Reading more operations than this a second time would double the time of the whole compiler.
const MOST_TO_REPEAT: usize = 200_000;

/// Rebalances every region once. Returns whether the function is small enough to go over again.
pub fn rebalance(function: &Function, round: Round) -> bool {
    let Round { point, hardware, datapath, is_first, .. } = round;
    let is_early = point == Some(Point::BeforeVectorizers);
    // What is declined early is seen again at the end.
    let explains = is_first && !is_early && remarks::are_wanted(function);
    let is_small = is_for_size(function);
    if is_small && !explains {
        return false;
    }
    let lowering = function.target();
    let machine = Machine { hardware, lowering: &lowering };
    let downstream = round.downstream(function);

    // All is planned before any is written, since writing outdates the analyses.
    let mut planned = Vec::new();
    let depths = Depths::new(function);
    let mut operations = 0;
    for region in region::regions(function) {
        if is_early && region.innermost_loop().is_none()
            || !region.instructions().any(extends_chain)
            || point != Some(Point::Last) && region.of_loop.is_some_and(pragmas::awaits_llvm)
        {
            continue;
        }
        // A blocked loop and its copies have one turn each. The original's comes after unrolling,
        // which a pin would prevent.
        let is_blocked = region.of_loop.filter(|it| it.option(DONE).is_some());
        let unrolls = is_blocked.map(|it| it.option("llvm.loop.unroll.disable").is_none());
        if point.is_some() && unrolls == Some(is_early) {
            continue;
        }
        let mut code = region.read(function);
        let trees = tree::find(&code.graph, machine);
        if trees.is_empty() {
            continue;
        }
        operations += code.graph.order.len();
        let verdicts = if is_small {
            vec![Err(Refusal::OptimizedForSize); trees.len()]
        } else if let Some(options) = datapath {
            schedule::plan_trees(function, &mut code, &trees, options)
        } else {
            if code.graph.has(Op::Store) {
                Memory::read(function, &region, &depths, &mut code);
            }
            tree::plan(&mut code.graph, &trees, machine, downstream)
        };
        let loop_blocks = if region.innermost_loop().is_some() { &region.blocks[..] } else { &[] };
        let keeps_selects =
            selects::check(function, || loop_blocks.iter().flat_map(|it| it.instructions()));
        let check = |(tree, verdict): (_, Verdict)| match verdict? {
            // Beside a blocked loop only short runs are left, which would not repay a guard.
            Rewrite { guard: Some(_), .. } if unrolls == Some(true) => Err(Refusal::TooShort),
            rewrite => keeps_selects.and_then(|()| checked(&code.graph, tree, rewrite)),
        };
        let verdicts: Vec<_> = trees.iter().zip(verdicts).map(check).collect();
        for (tree, verdict) in trees.iter().zip(&verdicts) {
            let is_news = matches!(verdict, Ok(_) | Err(Refusal::FailedCheck(_)));
            if is_news || explains && !is_settled(&code.graph, tree, verdict) {
                let root = code.values.instruction(tree.root);
                remarks::emit(function, Either::Left(root), || remarks::about_tree(tree, verdict));
            }
        }
        let rewrites = trees.into_iter().zip(verdicts);
        let rewrites: Vec<_> = rewrites.filter_map(|(tree, it)| Some((tree, it.ok()?))).collect();
        if !rewrites.is_empty() {
            selects::protect(loop_blocks);
            let waits = code.graph.nodes().any(|(_, it)| it.traits.contains(Traits::FORWARDED));
            let forwarding = (waits && hardware.is_some())
                .then(|| Forwarding::plan(function, &region, machine, &depths))
                .flatten();
            let before_loop = region.of_loop.and_then(Loop::entering).map(BasicBlock::terminator);
            planned.push(Planned { code, before_loop, rewrites, forwarding });
        }
    }

    write::write(function, planned);
    operations <= MOST_TO_REPEAT
}

fn checked(graph: &Graph, tree: &Tree, rewrite: Rewrite) -> Verdict {
    check::rewrite(graph, &tree.interior, &rewrite).map_err(Refusal::FailedCheck)?;
    Ok(rewrite)
}

/// A quick test that spares most code from being read: whether `instruction` may be the second
/// operation of a chain.
fn extends_chain(instruction: Instruction) -> bool {
    use Opcode::*;
    let kind = |it: Instruction| match it.opcode() {
        LLVMAdd | LLVMSub | LLVMMul | LLVMShl => Some(LLVMAdd),
        LLVMFAdd | LLVMFSub | LLVMFNeg | LLVMFMul | LLVMSelect => Some(LLVMCall),
        LLVMCall => it.intrinsic().map(|_| LLVMCall),
        opcode @ (LLVMAnd | LLVMOr | LLVMXor) => Some(opcode),
        _ => None,
    };
    let Some(own) = kind(instruction) else { return false };
    instruction
        .operands()
        .filter_map(Value::as_instruction)
        .any(|operand| kind(operand) == Some(own))
}

/// Whether the tree lacks `reassoc` only because this pass wrote it.
fn is_settled(graph: &Graph, tree: &Tree, verdict: &Verdict) -> bool {
    matches!(verdict, Err(Refusal::NeedsFastMath))
        && graph[tree.root].flags & (Flags::REASSOC | Flags::NO_SIGNED_ZEROS)
            == Flags::NO_SIGNED_ZEROS
}
