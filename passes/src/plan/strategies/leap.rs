//! Where the inputs are invariant and only the last state is used, a block is a single step.

use super::block::Block;
use super::lanes::Lanes;
use super::recurrence::Recurrence;
use crate::plan::algebras::algebra::Matrix;
use crate::plan::algebras::system::System;
use crate::plan::{Id, Operator, Program};

pub struct Leap<'a> {
    system: &'a System,
    state: Vec<Id>,
}

impl<'a> Leap<'a> {
    pub fn new(block: &mut Block, Lanes { system, powers, inputs, .. }: Lanes<'a>) -> Self {
        Self { system, state: states(&mut block.template.program, system, &powers, inputs) }
    }
}

impl Recurrence for Leap<'_> {
    fn resume(&self, block: &mut Block) -> Vec<Id> {
        self.system.restore(&mut block.template.program, &self.state)
    }
}

/// The state at the start of each block, if the inputs are always `inputs`.
pub fn states(
    program: &mut Program,
    system: &System,
    powers: &[Matrix],
    inputs: Vec<Id>,
) -> Vec<Id> {
    let algebra = system.algebra;
    let (power, lower) = powers.split_last().expect("there is a first power");
    let inputs = inputs.into_iter().map(|id| program.freeze(id)).collect();
    let addend =
        lower.iter().fold(inputs, |it: Vec<Id>, power| algebra.apply(program, power, &it, &it));
    let initial = system.initial_state(program);
    let is_zero = |&id: &Id| algebra.operator == Operator::Add && program.is_number(id, 0);
    if initial.iter().chain(&addend).all(is_zero) {
        return initial;
    }
    program.recur(&initial, |program, phis| algebra.apply(program, power, phis, &addend))
}
