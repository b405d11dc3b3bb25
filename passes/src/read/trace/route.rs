//! Finds the one way through a nest that runs its inner loops.

use rustc_hash::FxHashSet;

use crate::ir::{BasicBlock, Function, Loop, Opcode};
use crate::read::nest::Nest;

pub enum Stop<'f> {
    /// A block, and where the route goes from there; none at the route's end.
    Block(BasicBlock<'f>, Option<BasicBlock<'f>>),
    /// A loop, with the route from its header to its latch.
    Loop(Loop<'f>, Vec<Stop<'f>>),
}

/// The route from the nest's header through the first `count` of its inner loops, and on for as long
/// as there is no choice.
pub fn route<'f>(function: &'f Function, nest: &Nest<'f>, count: usize) -> Option<Vec<Stop<'f>>> {
    through(function, nest, nest.l, &nest.children(nest.l)[..count])
}

/// The edges that leave `l` from the blocks on its route, in order.
pub fn exits<'f>(l: Loop<'f>, stops: &[Stop<'f>]) -> Vec<[BasicBlock<'f>; 2]> {
    let exit = |stop: &Stop<'f>| match *stop {
        Stop::Block(from, _) => from.successors().find(|&to| !l.contains(to)).map(|to| [from, to]),
        Stop::Loop(..) => None,
    };
    stops.iter().filter_map(exit).collect()
}

fn through<'f>(
    function: &'f Function,
    nest: &Nest<'f>,
    l: Loop<'f>,
    mut pending: &[Loop<'f>],
) -> Option<Vec<Stop<'f>>> {
    let (mut stops, mut block, latch) = (Vec::new(), l.header(), l.latch()?);
    l.entering()?;
    let is_own = |block: BasicBlock<'f>| function.loop_of(block) == Some(l) && block != l.header();
    // A cycle that is no loop would never end.
    let mut seen = FxHashSet::default();
    loop {
        seen.insert(block).then_some(())?;
        if let Some((&inner, later)) = pending.split_first().filter(|it| it.0.header() == block) {
            let body = through(function, nest, inner, &nest.children(inner))?;
            let mut ways = exits(inner, &body);
            ways.retain(|&[_, to]| nest.l.contains(to));
            stops.push(Stop::Loop(inner, body));
            pending = later;
            match ways[..] {
                [[_, to]] if is_own(to) || later.first().is_some_and(|it| it.header() == to) => {
                    block = to;
                }
                _ => return (l == nest.l && later.is_empty()).then_some(stops),
            }
            continue;
        }
        (function.loop_of(block) == Some(l)).then_some(())?;
        let mut ways = Vec::from_iter(block.successors().filter(|&it| l.contains(it)));
        match pending.first() {
            Some(inner) => ways.retain(|&way| reaches(l, way, inner.header())),
            None if l == nest.l && !(block.successors().len() == 1 && is_own(ways[0])) => {
                stops.push(Stop::Block(block, None));
                return Some(stops);
            }
            None => {}
        }
        let (&[next], Opcode::LLVMBr) = (&ways[..], block.terminator().opcode()) else {
            return None;
        };
        stops.push(Stop::Block(block, Some(next)));
        if block == latch {
            return Some(stops);
        }
        block = next;
    }
}

/// Whether one iteration of `l` can get from one block to the other.
fn reaches<'f>(l: Loop<'f>, from: BasicBlock<'f>, to: BasicBlock<'f>) -> bool {
    let (mut seen, mut pending) = (FxHashSet::from_iter([l.header()]), vec![from]);
    while let Some(block) = pending.pop() {
        if l.contains(block) && seen.insert(block) {
            pending.extend(block.successors());
        }
    }
    seen.contains(&to)
}
