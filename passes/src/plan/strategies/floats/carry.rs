//! Carries one float state from block to block.

use std::ops::RangeInclusive;

use super::cancellation;
use super::sums::Sums;
use crate::plan::algebras::algebra::{Algebra, Matrix};
use crate::plan::algebras::floats::format::format;
use crate::plan::algebras::floats::{damping, inputs};
use crate::plan::algebras::system::{Mode, System};
use crate::plan::strategies::block::Block;
use crate::plan::strategies::recurrence::Recurrence;
use crate::plan::{Cast, Doubt, Flags, Id, Node, Op, Operator, Program, Refusal, Section, Type};

/// A float system on its way into a block.
pub struct Floats<'a> {
    system: &'a System,
    /// The system's algebra, in the format that blocks compute in.
    algebra: Algebra,
    /// The matrix to the powers 1, 2, 4 and so on, up to the block's size.
    powers: Vec<Matrix>,
    /// The state at the start of a block, in every lane.
    start: Vec<Id>,
    /// What rounding took off that state, if it is slow to forget and has no wider format.
    residue: Option<Id>,
}

/// The sizes of block that suit the system. In the largest, the power of any multiplier from about
/// 1/16 up is still normal, so that few fail their guard for that.
pub fn iterations(program: &Program, system: &System) -> RangeInclusive<u32> {
    let least =
        if cancellation::is_possible(program, system) { cancellation::LEAST_ITERATIONS } else { 1 };
    let kind = format(system).float_kind().filter(|_| !system.is_identity);
    least..=kind.map_or(u32::MAX, |kind| (kind.max_exponent() as u32 + 1) / 4)
}

impl<'a> Floats<'a> {
    /// Adds the set-up, and what the block must assume of it.
    pub fn new(block: &mut Block, system: &'a System) -> Result<Self, Refusal> {
        let program = &mut block.template.program;
        let algebra = Algebra { ty: format(system), ..system.algebra };
        let powers = algebra.powers(program, &system.matrix, block.iterations);
        block.assumptions.extend(damping::assumptions(program, system, &powers)?);
        let start = system.initial_state(program).into_iter().map(|first| {
            let first = program.convert(first, algebra.ty.element);
            let first = program.splat(first, block.width);
            program.phi(first)
        });
        let start: Vec<Id> = start.collect();
        let residue = cancellation::is_possible(program, system).then(|| {
            let zero = program.number(program.ty(start[0]), 0);
            program.phi(zero)
        });
        Ok(Self { system, algebra, powers, start, residue })
    }
}

impl Recurrence for Floats<'_> {
    fn run(&mut self, block: &mut Block) -> Result<(), Refusal> {
        let program = &mut block.template.program;
        let inputs = self.system.inputs.iter().map(|it| inputs::row(program, self.algebra, it));
        let inputs: Vec<Id> = inputs.collect();
        let count = block.parts();
        let part = |part| inputs.iter().map(|&input| block.vector(input, part)).collect();
        let parts: Vec<Vec<Id>> = (0..count).map(part).collect();
        let sums = Sums { algebra: self.algebra, powers: &self.powers };
        let firsts = |parts: &[Vec<Id>]| Vec::from_iter(parts.iter().map(|part| part[0]));
        let mut watched = self.residue.map(|_| firsts(&parts));
        let (total, mut results) = match self.system.mode {
            Mode::Reduce | Mode::Leap if watched.is_some() && count > 1 => {
                let halves = sums.halve(block, &parts);
                // These are the first values of a plain sum to be rounded, and half as many.
                watched = if self.system.is_identity { Some(firsts(&halves)) } else { watched };
                (sums.total(block, halves), Vec::new())
            }
            Mode::Reduce | Mode::Leap => (sums.total(block, parts), Vec::new()),
            Mode::Scan | Mode::Generate => {
                let residue = self.residue.filter(|_| self.system.is_identity);
                let (total, states) = sums.scan(block, &self.start, residue, parts);
                (total, self.provide(block, &states))
            }
        };
        let program = &mut block.template.program;
        let next = self.advance(program, &total);
        program.feed(&self.start, next.iter().copied());

        // In a wider format nothing overflows, and an infinite input reaches the next state.
        if self.is_widened() {
            results.clear();
        }
        results.extend(&next);
        let sum = |a, b| program.binary(Op::Join(Operator::Add), a, b);
        let sum = results.into_iter().reduce(sum).expect("a system has a variable");
        let mut is_good = program.flagged(Op::IsFinite, &[sum], Flags::empty());
        if let Some(inputs) = watched {
            let is_mild =
                cancellation::is_mild(block, self.algebra, &self.powers, &inputs, next[0]);
            is_good = block.template.program.binary(Op::Join(Operator::And), is_good, is_mild);
        }
        let program = &mut block.template.program;
        // The original does not branch on its inputs, which may be poison.
        let is_good = program.in_all_lanes(is_good);
        let is_good = program.freeze(is_good);
        let doubt = if self.residue.is_some() { Doubt::Cancellation } else { Doubt::Overflow };
        let test = Node::new(Op::GiveUpUnless(doubt), Type::NOTHING, &[is_good]);
        block.effects.push(program.place(test, Section::Body));
        Ok(())
    }

    fn resume(&self, block: &mut Block) -> Vec<Id> {
        let resume = |&start: &Id| {
            let state = block.extract(start, 0);
            block.template.program.convert(state, self.system.algebra.ty.element)
        };
        self.start.iter().map(resume).collect()
    }
}

impl Floats<'_> {
    fn is_widened(&self) -> bool {
        self.algebra.ty != self.system.algebra.ty
    }

    /// Makes the template read the `states` of each part as those after its iterations. Returns
    /// the ones that it can read; a variable that only delays another is taken from that.
    fn provide(&self, block: &mut Block, states: &[Vec<Id>]) -> Vec<Id> {
        let mut provided = Vec::new();
        for (variable, phi) in self.system.phis.iter().enumerate() {
            let program = &mut block.template.program;
            let next = program.graph.feeds[phi].from;
            if program.graph[next].op != Op::Phi {
                let element = self.system.algebra.ty.element;
                let parts = states.iter().map(|state| program.convert(state[variable], element));
                let parts: Vec<Id> = parts.collect();
                block.provide(next, &parts);
                provided.extend(parts);
            }
        }
        provided
    }

    /// The state after a block whose inputs come to `total`.
    ///
    /// Rounding a power that is near one would lose much of its distance from one, which is all
    /// that a slow average forgets by. So such a power is applied as `state + (power - 1) * state`.
    /// What that last add rounds off goes into the next block's change, as in Kahan's sum.
    fn advance(&self, program: &mut Program, total: &[Id]) -> Vec<Id> {
        let (algebra, power) = (self.algebra, &self.powers[self.powers.len() - 1]);
        let Some(residue) = self.residue else {
            return algebra.apply(program, power, &self.start, total);
        };
        let power = power[0][0];
        let [zero, one] = [0, 1].map(|value| program.number(algebra.precise(), value));
        let whole = match program.estimate(power) {
            Some(power) if power >= 0.5 => one,
            Some(_) => zero,
            None => {
                let half = program.op(Op::float(0.5), algebra.ty, &[]);
                let rounded = program.convert(power, algebra.ty.element);
                let is_near = program.binary(Op::AT_LEAST, rounded, half);
                program.op(Op::Cast(Cast::ToFloat), algebra.ty, &[is_near])
            }
        };
        let exact_whole = program.convert(whole, algebra.precise().element);
        let rest = program.binary(Op::Sub, power, exact_whole);
        let change = algebra.apply(program, &vec![vec![rest]], &self.start, total)[0];
        // Some back ends would regroup these steps whatever their flags say.
        let pin = |program: &mut Program, id| program.op(Op::Pin, program.ty(id), &[id]);
        let change = pin(program, change);
        let change = program.binary(Op::Join(Operator::Add), change, residue);
        let change = pin(program, change);
        let next = algebra.apply(program, &vec![vec![whole]], &self.start, &[change])[0];
        let (less, rounded) = (program.binary(Op::Sub, zero, exact_whole), pin(program, next));
        let applied = algebra.apply(program, &vec![vec![less]], &self.start, &[rounded])[0];
        let applied = pin(program, applied);
        let lost = program.binary(Op::Sub, change, applied);
        program.feed(&[residue], [lost]);
        vec![next]
    }
}
