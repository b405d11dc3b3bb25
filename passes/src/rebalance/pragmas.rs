//! What a loop's pragmas say about changing it.

use std::iter::successors;

use crate::ir::Loop;

/// Whether a pragma asks LLVM for a transformation that it has yet to make. Blocks or pins would
/// keep it from that, and clang would warn.
pub fn awaits_llvm(l: Loop) -> bool {
    let is_at_least = |l: Loop, name, least| l.option(name).is_some_and(|value| value >= least);
    let own = [
        ("llvm.loop.vectorize.predicate.enable", 1),
        ("llvm.loop.vectorize.width", 2),
        ("llvm.loop.interleave.count", 2),
        ("llvm.loop.unroll.enable", 1),
        ("llvm.loop.unroll.full", 1),
        ("llvm.loop.unroll.count", 2),
        ("llvm.loop.distribute.enable", 1),
        ("llvm.loop.pipeline.initiationinterval", 1),
    ];
    // These transform the loops inside theirs too.
    let inherited = [
        ("llvm.loop.vectorize.enable", 1),
        ("llvm.loop.unroll_and_jam.enable", 1),
        ("llvm.loop.unroll_and_jam.count", 2),
    ];
    own.into_iter().any(|(name, least)| is_at_least(l, name, least))
        || successors(Some(l), |it| it.parent())
            .any(|l| inherited.into_iter().any(|(name, least)| is_at_least(l, name, least)))
}

/// Whether a pragma forbids vectors or several iterations at a time.
pub fn forbids_blocks(l: Loop) -> bool {
    let disables = [
        ("llvm.loop.disable_nonforced", 1),
        ("llvm.loop.vectorize.enable", 0),
        ("llvm.loop.vectorize.width", 1),
        ("llvm.loop.interleave.count", 1),
        ("llvm.loop.unroll.disable", 1),
        ("llvm.loop.unroll.count", 1),
    ];
    disables.into_iter().any(|(name, value)| l.option(name) == Some(value))
}
