//! Rewrites a linear system so that each value depends only on one a whole block back. Its
//! arithmetic must be exact; floats that round go to [`super::floats`].
//!
//! With `M = A^K`, and `x[-n]` for the value of `x` in the `n`th iteration before:
//!
//! | mode | each iteration computes | after the loop |
//! |---|---|---|
//! | reduce | `t = M * t[-K] + b` | `state = sum of A^j * t[-j]` |
//! | leap | nothing; each block does what `generate` does for one lane | |
//! | generate | `state = M * state[-K] + (1 + A + ... + A^(K-1)) * b` | |
//! | scan | `w = b`, then `w += A^n * w[-n]` for `n = 1, 2, 4, ...`, then `state = M * state[-K] +
//! w` | |

use super::algebra::{Algebra, Matrix};
use super::block::{Block, History};
use super::linear;
use super::program::Program;
use super::system::{Mode, System};
use crate::plan::{Id, Op, Operator};

/// A system that has been rewritten in a block.
pub struct Lookahead<'a> {
    system: &'a System,
    /// The matrix to the powers 1, 2, 4 and so on, up to the block's size.
    powers: Vec<Matrix>,
    /// The phis from which the state is worked out afterwards, if it needs working out.
    results: Vec<Id>,
}

impl<'a> Lookahead<'a> {
    pub fn new(block: &mut Block, system: &'a System) -> Self {
        let (program, algebra) = (&mut block.body.program, system.algebra);
        let powers = algebra.powers(program, &system.matrix, block.iterations);
        let initial = initial_state(program, system);
        let inputs: Vec<_> =
            system.inputs.iter().map(|terms| input(program, algebra, terms)).collect();
        let mut rewritten = Self { system, powers, results: Vec::new() };
        match system.mode {
            Mode::Reduce => {
                rewritten.results = rewritten.accumulate(block, &initial, &inputs).0;
                for part in 0..block.parts() {
                    rewritten.results.iter().for_each(|&phi| _ = block.carried(phi, part));
                }
            }
            Mode::Leap => {
                rewritten.results = leap(&mut block.body.program, system, &rewritten.powers, inputs)
            }
            Mode::Generate => rewritten.generate(block, &initial, &inputs),
            Mode::Scan => rewritten.scan(block, &initial, &inputs),
        }
        rewritten
    }

    /// Whether the state after the last block is more than the last value fed to each phi.
    pub fn works_out_state(&self) -> bool {
        !self.results.is_empty()
    }

    /// The values of the system's phis after the last block.
    pub fn resume(&self, block: &mut Block) -> Vec<Id> {
        let state = match self.system.mode {
            Mode::Reduce => self.join(block),
            Mode::Leap | Mode::Scan => self.results.clone(),
            Mode::Generate => {
                self.results.iter().map(|&phi| block.earlier(phi, block.iterations)).collect()
            }
        };
        restore(&mut block.body.program, self.system, &state)
    }

    /// The matrix to a power of two.
    fn power(&self, exponent: u32) -> &Matrix {
        &self.powers[exponent.ilog2() as usize]
    }

    /// Phis that yield `initial` for the iteration before the first, and nothing before that.
    fn delays(&self, block: &mut Block, initial: &[Id]) -> Vec<Id> {
        let delay = |&last: &Id| {
            let neutral = self.system.algebra.neutral(&mut block.body.program, last);
            block.delay(last, History::Before(neutral))
        };
        initial.iter().map(delay).collect()
    }

    /// Feeds `phis` with `M * phis + addend`, which it returns.
    fn recur(&self, block: &mut Block, phis: &[Id], addend: &[Id]) -> Vec<Id> {
        let size = block.iterations;
        let next =
            self.system.algebra.apply(&mut block.body.program, self.power(size), phis, addend);
        phis.iter().zip(&next).for_each(|(&phi, &next)| block.feed(phi, next, size));
        next
    }

    /// `t = M * t[-K] + addend`: returns `t[-K]` and `t`.
    fn accumulate(&self, block: &mut Block, initial: &[Id], addend: &[Id]) -> (Vec<Id>, Vec<Id>) {
        let phis = self.delays(block, initial);
        let next = self.recur(block, &phis, addend);
        (phis, next)
    }

    fn scan(&mut self, block: &mut Block, initial: &[Id], inputs: &[Id]) {
        let algebra = self.system.algebra;
        // Each input now reaches several states by itself.
        let program = &mut block.body.program;
        let frozen: Vec<_> = inputs.iter().map(|&id| program.freeze(id)).collect();
        let mut window: Vec<_> = frozen.iter().map(|&id| algebra.reduce(program, id)).collect();
        for reach in (0..block.iterations.ilog2()).map(|exponent| 1 << exponent) {
            let earlier = self.delays(block, initial);
            earlier.iter().zip(&window).for_each(|(&phi, &from)| block.feed(phi, from, reach));
            window = algebra.apply(&mut block.body.program, self.power(reach), &earlier, &window);
        }
        let next = self.accumulate(block, initial, &window).1;
        self.provide_next(block, &next);
    }

    fn generate(&mut self, block: &mut Block, initial: &[Id], inputs: &[Id]) {
        let (algebra, width) = (self.system.algebra, block.width);
        let splat = |program: &mut Program, values: &[Id]| -> Vec<Id> {
            values.iter().map(|&id| program.splat(id, width)).collect()
        };
        let inputs: Vec<_> = inputs.iter().map(|&id| block.body.program.freeze(id)).collect();
        // Doubles the number of known states until they fill a block.
        let mut parts = vec![splat(&mut block.body.program, initial)];
        let mut addend = inputs.clone();
        for known in (0..block.iterations.ilog2()).map(|exponent| 1 << exponent) {
            let program = &mut block.body.program;
            let wide = splat(program, &addend);
            let later =
                parts.iter().map(|part| algebra.apply(program, self.power(known), part, &wide));
            let later: Vec<_> = later.collect();
            addend = algebra.apply(program, self.power(known), &addend, &addend);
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
        let program = &mut block.body.program;
        let wide = splat(program, &inputs);
        let after =
            parts.iter().map(|part| algebra.apply(program, self.power(1), part, &wide)).collect();
        let [before, after] = [parts, after].map(|parts: Vec<Vec<Id>>| {
            let history =
                |variable: usize| History::Parts(parts.iter().map(|part| part[variable]).collect());
            let phis = initial.iter().enumerate().map(|(it, &last)| block.delay(last, history(it)));
            let phis: Vec<_> = phis.collect();
            self.recur(block, &phis, &addend);
            phis
        });
        self.provide_next(block, &after);
        // Where a step drops high bits, the first state may have some that no lane has.
        let program = &mut block.body.program;
        if restore(program, self.system, &before) == before {
            block.substitutes.extend(self.system.phis.iter().copied().zip(before.clone()));
            before.iter().for_each(|&phi| _ = block.carried(phi, 0));
            self.results = before;
        }
    }

    /// Makes the template read `next` as the state after an iteration.
    fn provide_next(&self, block: &mut Block, next: &[Id]) {
        let restored = restore(&mut block.body.program, self.system, next);
        let graph = &block.body.program.graph;
        let old = self.system.phis.iter().map(|phi| graph.feeds[phi].from);
        block.substitutes.extend(old.zip(restored).filter(|&(old, _)| graph[old].op != Op::Phi));
    }

    /// Folds the second half of the block onto the first, again and again.
    fn join(&self, block: &mut Block) -> Vec<Id> {
        let algebra = self.system.algebra;
        let count = block.parts();
        let part = |part| self.results.iter().map(|&phi| block.carried(phi, part)).collect();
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
            for (part, later) in parts.iter_mut().zip(later) {
                *part = algebra.apply(&mut block.body.program, self.power(half), part, &later);
            }
        }
        parts[0].iter().map(|&vector| block.extract(vector, 0)).collect()
    }
}

/// The state at the start of each block, if the inputs are always `inputs`.
pub fn leap(program: &mut Program, system: &System, powers: &[Matrix], inputs: Vec<Id>) -> Vec<Id> {
    let algebra = system.algebra;
    let (power, lower) = powers.split_last().expect("there is a first power");
    let inputs = inputs.into_iter().map(|id| program.freeze(id)).collect();
    let addend =
        lower.iter().fold(inputs, |it: Vec<Id>, power| algebra.apply(program, power, &it, &it));
    let initial = initial_state(program, system);
    let is_zero = |&id: &Id| algebra.operator == Operator::Add && program.is_number(id, 0);
    if initial.iter().chain(&addend).all(is_zero) {
        return initial;
    }
    program.recur(&initial, |program, phis| algebra.apply(program, power, phis, &addend))
}

/// The state on entry, in the algebra's type.
pub fn initial_state(program: &mut Program, system: &System) -> Vec<Id> {
    let initial = |&phi: &Id| {
        let value = program.freeze(program.graph[phi].operands[0]);
        program.convert(value, system.algebra.ty.element)
    };
    system.phis.iter().map(initial).collect()
}

/// The state in the types of its phis.
pub fn restore(program: &mut Program, system: &System, state: &[Id]) -> Vec<Id> {
    if system.algebra.operator != Operator::Add {
        return state.to_vec();
    }
    let restore = |(phi, &value)| linear::restore(program, program.graph.feeds[phi].from, value);
    system.phis.iter().zip(state).map(restore).collect()
}

/// One row of `b`.
pub fn input(program: &mut Program, algebra: Algebra, terms: &[(Id, Id)]) -> Id {
    let mut terms = algebra.invariants_first(program, terms);
    terms.iter_mut().for_each(|term| term.0 = algebra.adopt(program, term.0, algebra.ty));
    let total = algebra.combine(program, &terms).unwrap_or_else(|| program.number(algebra.ty, 0));
    // Doubling multiplies an invariant input by powers of the matrix.
    if program.is_invariant(total) { algebra.reduce(program, total) } else { total }
}
