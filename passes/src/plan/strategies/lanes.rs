//! Gives each iteration of a block a state of its own, which steps a whole block at a time. The
//! arithmetic must be exact, since the lanes never meet.

use super::block::{Block, History};
use crate::plan::algebras::algebra::Matrix;
use crate::plan::algebras::system::System;
use crate::plan::{Id, Op};

pub struct Lanes<'a> {
    pub system: &'a System,
    /// The matrix to the powers 1, 2, 4 and so on, up to the block's size.
    pub powers: Vec<Matrix>,
    pub initial: Vec<Id>,
    /// What an iteration adds to each variable.
    pub inputs: Vec<Id>,
}

impl<'a> Lanes<'a> {
    pub fn new(block: &mut Block, system: &'a System) -> Self {
        let program = &mut block.template.program;
        let powers = system.algebra.powers(program, &system.matrix, block.iterations);
        let initial = system.initial_state(program);
        let inputs = system.inputs.iter().map(|terms| system.input(program, terms)).collect();
        Self { system, powers, initial, inputs }
    }

    /// The matrix to a power of two.
    pub fn power(&self, exponent: u32) -> &Matrix {
        &self.powers[exponent.ilog2() as usize]
    }

    /// Phis that yield the initial state for the iteration before the first, and nothing before.
    pub fn delays(&self, block: &mut Block) -> Vec<Id> {
        let delay = |&last: &Id| {
            let neutral = self.system.algebra.neutral(&mut block.template.program, last);
            block.delay(last, History::Before(neutral))
        };
        self.initial.iter().map(delay).collect()
    }

    /// Feeds `phis` with `M * phis + addend`, which it returns.
    pub fn recur(&self, block: &mut Block, phis: &[Id], addend: &[Id]) -> Vec<Id> {
        let (size, program) = (block.iterations, &mut block.template.program);
        let next = self.system.algebra.apply(program, self.power(size), phis, addend);
        phis.iter().zip(&next).for_each(|(&phi, &next)| block.feed(phi, next, size));
        next
    }

    /// Makes the template read `next` as the state after an iteration.
    pub fn provide_next(&self, block: &mut Block, next: &[Id]) {
        let restored = self.system.restore(&mut block.template.program, next);
        let graph = &block.template.program.graph;
        let old = self.system.phis.iter().map(|phi| graph.feeds[phi].from);
        let computed = old.zip(restored).filter(|&(old, _)| graph[old].op != Op::Phi);
        block.substitutes.extend(computed);
    }
}
