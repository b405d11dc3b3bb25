//! A cheap hint at how long a loop will run. Nothing's result depends on it.

use super::nest::Nest;
use super::problem::needs_call;
use crate::ir::{BasicBlock, Function, Scev};
use crate::plan::Hardware;

/// The loop has about `(end - start) / step` iterations.
#[derive(Clone, Copy)]
pub struct Length<'f> {
    /// None for zero.
    pub start: Option<Scev<'f>>,
    pub end: Scev<'f>,
    pub step: u32,
}

/// From the latch if it can tell, or else from another exit, in the fewest operations.
pub fn length<'f>(
    function: &'f Function,
    nest: &Nest<'f>,
    hardware: &Hardware,
) -> Option<Length<'f>> {
    let (evolution, l) = (function.evolution(), nest.l);
    let counted = |block| {
        Some(Length { start: None, end: evolution.next(evolution.exit_count(l, block)?), step: 1 })
    };
    let limited = |block: BasicBlock<'f>| {
        let test = block.terminator().operands().next()?.as_instruction()?;
        test.comparison()?;
        let sides = [evolution.of(test.operand(0))?, evolution.of(test.operand(1))?];
        let [counter, limit] =
            if evolution.is_invariant(sides[0], l) { [sides[1], sides[0]] } else { sides };
        let step = evolution.step(counter, l)?.constant()?;
        let [start, end] =
            if step > 0 { [counter.start(), limit] } else { [limit, counter.start()] };
        let step = step.unsigned_abs().try_into().ok()?;
        evolution.is_invariant(limit, l).then_some(Length { start: Some(start), end, step })
    };
    let before = l.entering()?.terminator();
    let is_cheap = |scev: Scev<'f>| {
        scev.ty().describe().bits() <= 64
            && scev.ty().address_space().unwrap_or(0) == 0
            && !needs_call(hardware, scev)
            && evolution.can_expand(scev, before)
    };
    let exits = nest.exits().into_iter().rev().map(|edge| edge.from);
    let exits = exits.filter(|block| nest.own.blocks.contains(block));
    let mut lengths = exits.map(|block| {
        let lengths = [counted(block), limited(block)].into_iter().flatten();
        let lengths = lengths.filter(|it| it.expressions().all(is_cheap));
        lengths.min_by_key(|it| it.expressions().map(|scev| scev.parts().len()).sum::<usize>())
    });
    lengths.find_map(|length| length)
}

impl<'f> Length<'f> {
    fn expressions(self) -> impl Iterator<Item = Scev<'f>> {
        self.start.into_iter().chain([self.end])
    }
}
