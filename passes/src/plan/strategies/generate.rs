//! Where the inputs are invariant and every state is used, the set-up finds the first `K` states.
//! Each then takes `K` steps at once: `state = M * state[-K] + (1 + A + ... + A^(K-1)) * b`.

use super::block::{Block, History};
use super::lanes::Lanes;
use super::recurrence::Recurrence;
use crate::plan::algebras::system::System;
use crate::plan::{Id, Program};

pub struct Generate<'a> {
    system: &'a System,
    /// The phis that have the state before each iteration.
    before: Vec<Id>,
}

impl<'a> Generate<'a> {
    /// None if the last state is simply the last value fed.
    pub fn new(block: &mut Block, lanes: &Lanes<'a>) -> Option<Self> {
        let Lanes { system, initial, inputs, .. } = lanes;
        let (algebra, width) = (system.algebra, block.width);
        let splat = |program: &mut Program, values: &[Id]| -> Vec<Id> {
            values.iter().map(|&id| program.splat(id, width)).collect()
        };
        let inputs: Vec<_> = inputs.iter().map(|&id| block.template.program.freeze(id)).collect();
        // Doubles the number of known states until they fill a block.
        let mut parts = vec![splat(&mut block.template.program, initial)];
        let mut addend = inputs.clone();
        for known in (0..block.iterations.ilog2()).map(|exponent| 1 << exponent) {
            let program = &mut block.template.program;
            let wide = splat(program, &addend);
            let later =
                parts.iter().map(|part| algebra.apply(program, lanes.power(known), part, &wide));
            let later: Vec<_> = later.collect();
            addend = algebra.apply(program, lanes.power(known), &addend, &addend);
            if known >= width {
                parts.extend(later);
                continue;
            }
            for (state, &later) in parts[0].iter_mut().zip(&later[0]) {
                *state = block
                    .shuffle(*state, later, |it| Some(it + width * u32::from(it & known != 0)));
            }
        }

        // The states before and after an iteration each get lanes; those that nothing reads go.
        let program = &mut block.template.program;
        let wide = splat(program, &inputs);
        let after =
            parts.iter().map(|part| algebra.apply(program, lanes.power(1), part, &wide)).collect();
        let [before, after] = [parts, after].map(|parts: Vec<Vec<Id>>| {
            let history =
                |variable: usize| History::Parts(parts.iter().map(|part| part[variable]).collect());
            let phis = initial.iter().enumerate().map(|(it, &last)| block.delay(last, history(it)));
            let phis: Vec<_> = phis.collect();
            lanes.recur(block, &phis, &addend);
            phis
        });
        lanes.provide_next(block, &after);
        // Where a step drops high bits, the first state may have some that no lane has.
        let program = &mut block.template.program;
        if system.restore(program, &before) != before {
            return None;
        }
        block.substitutes.extend(system.phis.iter().copied().zip(before.clone()));
        before.iter().for_each(|&phi| _ = block.carried(phi, 0));
        Some(Self { system, before })
    }
}

impl Recurrence for Generate<'_> {
    fn resume(&self, block: &mut Block) -> Vec<Id> {
        let state = self.before.iter().map(|&phi| block.earlier(phi, block.iterations));
        let state: Vec<_> = state.collect();
        self.system.restore(&mut block.template.program, &state)
    }
}
