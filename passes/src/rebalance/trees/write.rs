//! Writes planned trees in place of their chains.

use crate::ir::{Builder, Function, Instruction, Opcode, Value};
use crate::plan::tree::{Place, Rewrite, Tree};
use crate::plan::{Flags, Type};
use crate::read::region::{Code, Values};
use crate::rebalance::forward::Forwarding;
use crate::rebalance::write;

/// The changes to one region.
pub struct Planned<'f> {
    pub code: Code<'f>,
    /// Where invariant operations can go.
    pub before_loop: Option<Instruction<'f>>,
    pub rewrites: Vec<(Tree, Rewrite)>,
    pub forwarding: Option<Forwarding<'f>>,
}

pub fn write<'f>(function: &'f Function, planned: Vec<Planned<'f>>) {
    // Every new value is in place before any old one is replaced, so that a tree that reads
    // another's root is corrected along with the root's other users.
    let (mut replacements, mut forwardings) = (Vec::new(), Vec::new());
    for Planned { mut code, before_loop, rewrites, forwarding } in planned {
        forwardings.extend(forwarding);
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
    // These need the analyses, which a fallback's new blocks outdate.
    forwardings.into_iter().for_each(|forwarding| forwarding.write(function));
    // Last first, since splitting a block moves all that follows.
    for (root, result, fallback) in replacements.into_iter().rev() {
        match fallback {
            Some((guard, old)) => fall_back(function, result, guard, &old),
            None => {
                root.replace_with(result);
                function.retire(root);
            }
        }
    }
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
    for (id, place) in rewrite.steps() {
        match place {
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
