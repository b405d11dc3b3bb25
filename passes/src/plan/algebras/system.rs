//! A linear recurrence of one or more variables.

use super::algebra::{Algebra, Form, Matrix, Numbers};
use super::linear;
use crate::plan::{Id, Operator, Program};

/// `state' = matrix * state + inputs`.
#[derive(Clone, Debug)]
pub struct System {
    pub phis: Vec<Id>,
    pub algebra: Algebra,
    pub matrix: Matrix,
    pub inputs: Vec<Form>,
    pub mode: Mode,
    /// Whether it is one variable with the coefficient one.
    pub is_identity: bool,
    /// The cycles that an iteration of it takes as it is.
    pub cycles: f64,
    pub decides_exit: bool,
    /// Whether the loop takes differences in which the last place of its state would show.
    pub has_differences: bool,
    /// How many iterations the original must run before this form holds.
    pub warm_up: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Only the last state is read.
    Reduce,
    /// Only the last state is read, and the inputs are invariant.
    Leap,
    /// Every state is read, and the inputs are invariant.
    Generate,
    /// Every state is read.
    Scan,
}

impl Mode {
    pub fn uses_every_state(self) -> bool {
        matches!(self, Self::Generate | Self::Scan)
    }
}

impl System {
    /// After how many iterations an even multiplier has shifted an input out of the one result.
    pub fn memory(&self, program: &Program) -> Option<u32> {
        let shift = program.graph[self.matrix[0][0]].int_value()?.trailing_zeros();
        let is_word = self.phis.len() == 1 && self.algebra.numbers == Numbers::Wrapping;
        self.algebra.ty.bits().checked_div(shift).filter(|_| is_word && self.mode == Mode::Reduce)
    }

    /// Whether it has a multiplier and no varying input, and each of its states is used.
    pub fn is_power(&self) -> bool {
        self.mode == Mode::Generate && !self.is_identity
    }

    /// Whether LLVM's loop vectoriser knows it, as a reduction or an induction.
    pub fn is_plain(&self) -> bool {
        self.is_identity && self.mode != Mode::Scan && !self.algebra.ty.is_vector()
    }

    /// The state on entry, in the algebra's type.
    pub fn initial_state(&self, program: &mut Program) -> Vec<Id> {
        let initial = |&phi: &Id| {
            let value = program.freeze(program.graph[phi].operands[0]);
            program.convert(value, self.algebra.ty.element)
        };
        self.phis.iter().map(initial).collect()
    }

    /// A state in the types of its phis.
    pub fn restore(&self, program: &mut Program, state: &[Id]) -> Vec<Id> {
        if self.algebra.operator != Operator::Add {
            return state.to_vec();
        }
        let restore =
            |(phi, &value)| linear::restore(program, program.graph.feeds[phi].from, value);
        self.phis.iter().zip(state).map(restore).collect()
    }

    /// The sum of `terms` of a row of `b`, if its arithmetic is exact.
    pub fn input(&self, program: &mut Program, terms: &[(Id, Id)]) -> Id {
        let algebra = self.algebra;
        let mut terms = algebra.invariants_first(program, terms);
        terms.iter_mut().for_each(|term| term.0 = algebra.adopt(program, term.0, algebra.ty));
        let total =
            algebra.combine(program, &terms).unwrap_or_else(|| program.number(algebra.ty, 0));
        // Doubling multiplies an invariant input by powers of the matrix.
        if program.is_invariant(total) { algebra.reduce(program, total) } else { total }
    }
}
