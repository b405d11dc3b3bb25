//! Finds a function's chains, has them planned, and writes the trees.

use either::Either;

use super::memory::{self, Access};
use super::region::{self, Code, Region, Values};
use super::{forward, loops, remarks, write};
use crate::depth::Depths;
use crate::ir::{Builder, Function, Instruction, Opcode, Value};
use crate::pipeline::Point;
use crate::plan::tree::{self, Downstream, Place, Rewrite, Tree, Verdict};
use crate::plan::{Flags, Graph, Hardware, Machine, Op, Refusal, Type, check};
use crate::schedule;

/// Rebalances every region once. Refusals are reported if `explains`. Returns whether the changes
/// may have made others worth while.
pub fn rebalance(
    function: &Function,
    hardware: Option<&Hardware>,
    datapath: Option<&schedule::Options>,
    point: Option<Point>,
    explains: bool,
) -> bool {
    let is_early = point == Some(Point::BeforeVectorizers);
    // What is declined early is seen again at the end.
    let explains = explains && !is_early && remarks::are_wanted(function);
    let is_small = super::is_for_size(function);
    if is_small && !explains {
        return false;
    }
    let lowering = function.target();
    let machine = Machine { hardware, lowering: &lowering };
    let downstream = Downstream {
        vectorizers: is_early,
        back_end: point == Some(Point::Last) && hardware.is_some(),
        ignores_float_flags: function.attribute("unsafe-fp-math") == "true",
    };

    // All is planned before any is written, since writing outdates the analyses.
    let (mut planned, mut lines) = (Vec::new(), Vec::new());
    let depths = Depths::default();
    let mut chains = 0;
    for region in region::regions(function) {
        if is_early && region.innermost_loop().is_none()
            || !region.instructions().any(extends_chain)
        {
            continue;
        }
        // A blocked loop's original had its turn before it was unrolled, and now runs seldom.
        let is_spare = region.of_loop.is_some_and(|it| it.option(loops::DONE).is_some());
        if is_spare && point == Some(Point::Last) {
            continue;
        }
        let mut code = region.read(function);
        let trees = tree::find(&code.graph, machine);
        if trees.is_empty() {
            continue;
        }
        // A polynomial leaves several chains behind, and a loop's pace feeds back on itself.
        chains += trees.iter().map(|tree| tree.levels.len()).sum::<usize>()
            + usize::from(region.of_loop.is_some());
        let mut accesses = Vec::new();
        let verdicts = if is_small {
            vec![Err(Refusal::OptimizedForSize); trees.len()]
        } else if let Some(options) = datapath {
            schedule::plan_trees(function, &mut code, &trees, options)
        } else {
            accesses = read_memory(function, &region, &depths, &mut code);
            tree::plan(&mut code.graph, &trees, machine, downstream)
        };
        let check = |(tree, verdict): (_, Verdict)| checked(&code.graph, tree, verdict?);
        let verdicts: Vec<_> = trees.iter().zip(verdicts).map(check).collect();
        for (tree, verdict) in trees.iter().zip(&verdicts) {
            let is_news = matches!(verdict, Ok(_) | Err(Refusal::FailedCheck(_)));
            if is_news || explains && !is_settled(&code.graph, tree, verdict) {
                let root = code.values.instruction(tree.root);
                remarks::emit(function, Either::Left(root), || remarks::about_tree(tree, verdict));
            }
        }
        let entering = region.of_loop.and_then(|it| it.entering());
        let rewrites = trees.into_iter().zip(verdicts);
        let rewrites: Vec<_> = rewrites.filter_map(|(tree, it)| Some((tree, it.ok()?))).collect();
        if !rewrites.is_empty() {
            if let Some(l) = region.innermost_loop().filter(|_| hardware.is_some()) {
                lines.extend(
                    forward::find(function, l, &code, &accesses).into_iter().map(|line| (l, line)),
                );
            }
            planned.push((code, entering.map(|block| block.terminator()), rewrites));
        }
    }

    // Every new value is in place before any old one is replaced, so that a tree that reads
    // another's root is corrected along with the root's other users.
    let mut replacements = Vec::new();
    for (mut code, before_loop, rewrites) in planned {
        for (tree, rewrite) in rewrites {
            let root = code.values.instruction(tree.root);
            let builder = Builder::before(function, root);
            write_tree(&builder, &mut code, &tree, &rewrite, before_loop);
            let (result, guard) = (rewrite.result, rewrite.guard.map(|id| code.values.get(id)));
            let old = guard.map(|_| tree.interior.iter().map(|&id| code.values.instruction(id)));
            let fallback = guard.zip(old.map(Iterator::collect::<Vec<_>>));
            replacements.push((root, code.values.get(result), fallback));
        }
    }
    lines.iter().for_each(|(l, line)| forward::write(function, *l, line));
    for (root, result, fallback) in replacements {
        match fallback {
            Some((guard, old)) => fall_back(function, result, guard, &old),
            None => {
                root.replace_with(result);
                function.retire(root);
            }
        }
    }
    chains > 1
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

/// Tells the graph which loads read earlier iterations' stores, and returns the accesses.
fn read_memory<'f>(
    function: &'f Function,
    region: &Region<'f>,
    depths: &Depths<'f>,
    code: &mut Code<'f>,
) -> Vec<Access<'f>> {
    let stores = code.graph.order.iter().any(|&id| code.graph[id].op == Op::Store);
    let innermost =
        region.innermost_loop().filter(|_| stores && depths.allow(function, region.instructions()));
    let accesses =
        innermost.and_then(|it| memory::accesses(function, it, code)).unwrap_or_default();
    memory::add_feeds(code, &accesses);
    accesses
}

/// Whether the tree lacks `reassoc` only because this pass wrote it.
fn is_settled(graph: &Graph, tree: &Tree, verdict: &Verdict) -> bool {
    matches!(verdict, Err(Refusal::NeedsFastMath))
        && graph[tree.root].flags & (Flags::REASSOC | Flags::NO_SIGNED_ZEROS)
            == Flags::NO_SIGNED_ZEROS
}

/// Writes the new operations, each with the source location of the old one that it stands before.
fn write_tree<'f>(
    builder: &Builder<'f>,
    code: &mut Code<'f>,
    tree: &Tree,
    rewrite: &Rewrite,
    before_loop: Option<Instruction<'f>>,
) {
    let old = |values: &Values<'f>, id| values.instruction(id);
    let first = old(&code.values, tree.interior[0]);
    for (id, place) in rewrite.nodes.start.until(rewrite.nodes.end).zip(&rewrite.places) {
        match *place {
            Place::Before(position) => builder.move_before(old(&code.values, position)),
            Place::BeforeLoop => {
                builder.move_before(before_loop.unwrap_or(first));
                builder.locate_at(first);
            }
        }
        if id == rewrite.result {
            builder.locate_at(old(&code.values, tree.root));
        }
        write::node(builder, &code.graph, &mut code.values, id);
    }
}

/// Uses `result` if `guard` holds, and otherwise runs the `old` operations, root last, on a
/// detour.
fn fall_back<'f>(
    function: &'f Function,
    result: Value<'f>,
    guard: Value<'f>,
    old: &[Instruction<'f>],
) {
    let root = *old.last().expect("a tree has a root");
    let builder = Builder::before(function, root);
    let usual = root.block();
    let fails = builder.binary(Opcode::LLVMXor, guard, builder.int(Type::BOOL, 1));
    let detour = builder.detour(fails, root);
    builder.move_before(root);
    let merged = builder.phi(root.ty());
    root.replace_with(*merged);
    for operation in old {
        operation.move_before(detour.terminator());
        operation.set_flags(operation.flags() - Flags::REASSOC);
    }
    merged.add_incoming(result, usual);
    merged.add_incoming(*root, detour);
}
