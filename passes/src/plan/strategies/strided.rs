//! Where only the last state is used, each lane takes every `K`th input. After the blocks, the
//! state is the sum of `A^j * lane[K - 1 - j]`.

use super::block::Block;
use super::lanes::Lanes;
use super::recurrence::Recurrence;
use crate::plan::Id;

pub struct Strided<'a> {
    lanes: Lanes<'a>,
    sums: Vec<Id>,
}

impl<'a> Strided<'a> {
    pub fn new(block: &mut Block, lanes: Lanes<'a>) -> Self {
        let sums = lanes.delays(block);
        lanes.recur(block, &sums, &lanes.inputs);
        for part in 0..block.parts() {
            sums.iter().for_each(|&phi| _ = block.carried(phi, part));
        }
        Self { lanes, sums }
    }
}

impl Recurrence for Strided<'_> {
    /// Folds the second half of the block onto the first, again and again.
    fn resume(&self, block: &mut Block) -> Vec<Id> {
        let (system, count) = (self.lanes.system, block.parts());
        let part = |part| self.sums.iter().map(|&phi| block.carried(phi, part)).collect();
        let mut parts: Vec<Vec<Id>> = (0..count).map(part).collect();
        for half in (0..block.iterations.ilog2()).rev().map(|exponent| 1 << exponent) {
            let later = if half >= block.width {
                parts.split_off(parts.len() / 2)
            } else {
                let upper = |&it: &Id| {
                    block.shuffle(it, it, |place| (place < half).then_some(place + half))
                };
                vec![parts[0].iter().map(upper).collect()]
            };
            let (power, program) = (self.lanes.power(half), &mut block.template.program);
            for (part, later) in parts.iter_mut().zip(later) {
                *part = system.algebra.apply(program, power, part, &later);
            }
        }
        let state: Vec<_> = parts[0].iter().map(|&vector| block.extract(vector, 0)).collect();
        system.restore(&mut block.template.program, &state)
    }
}
