//! Adds up a block's inputs over consecutive iterations.
//!
//! The sum over some iterations is the state that they would reach from zero. Two neighbouring sums
//! join as `A^n * earlier + later`, where the later one covers `n` iterations. Each value here is a
//! list with an entry for each variable.

use crate::plan::algebras::algebra::{Algebra, Matrix};
use crate::plan::strategies::block::Block;
use crate::plan::{Id, Op, Operator, Program};

pub struct Sums<'a> {
    pub algebra: Algebra,
    /// The matrix to the powers 1, 2, 4 and so on, up to the block's size.
    pub powers: &'a [Matrix],
}

impl Sums<'_> {
    /// Joins each two parts lane by lane. That takes no shuffle but skips over iterations, so the
    /// inputs must be watched for cancelling.
    pub fn halve(&self, block: &mut Block, parts: &[Vec<Id>]) -> Vec<Vec<Id>> {
        let (power, program) = (self.power(block.width), &mut block.template.program);
        parts.chunks(2).map(|pair| self.algebra.apply(program, power, &pair[0], &pair[1])).collect()
    }

    /// The sum over the whole block, in every lane, given the inputs of each part or their halving.
    ///
    /// Each round joins neighbours from two vectors at once, so the work halves with each.
    pub fn total(&self, block: &mut Block, mut parts: Vec<Vec<Id>>) -> Vec<Id> {
        let width = block.width;
        let mut powers: Vec<&Matrix> = self.powers[..self.powers.len() - 1].iter().collect();
        if parts.len() < block.parts() as usize {
            powers.remove(width.ilog2() as usize);
        }
        for (round, power) in (0..).zip(powers) {
            let join = |pair: &[Vec<Id>]| {
                let (first, second) = (&pair[0], &pair[pair.len() - 1]);
                if width == 1 {
                    return self.algebra.apply(&mut block.template.program, power, first, second);
                }
                // Neighbours are this many lanes apart. The first vector's sums take the earlier
                // lane of each two, and the second's the later.
                let gap = 1 << (round % width.ilog2());
                let [earlier, later] = [0, gap].map(|side| {
                    let choose =
                        |it: u32| Some(it & !gap | side | if it & gap == 0 { 0 } else { width });
                    Vec::from_iter(
                        first.iter().zip(second).map(|(&a, &b)| block.shuffle(a, b, choose)),
                    )
                });
                self.algebra.apply(&mut block.template.program, power, &earlier, &later)
            };
            parts = parts.chunks(2).map(join).collect();
        }
        parts.remove(0)
    }

    /// The same total, and the states after each part's iterations if the block begins at `start`,
    /// or for a plain sum at that and its `residue`.
    ///
    /// All that follows a lane adds to that lane's very sum, so sums of positives never fall.
    pub fn scan(
        &self,
        block: &mut Block,
        start: &[Id],
        residue: Option<Id>,
        parts: Vec<Vec<Id>>,
    ) -> (Vec<Id>, Vec<Vec<Id>>) {
        let (algebra, width) = (self.algebra, block.width);
        let lanes = self.lane_powers(block);
        let (by_lane, by_part) = (&lanes[width.ilog2() as usize], self.power(width));
        let (mut total, mut states) = (None::<Vec<Id>>, Vec::new());
        for (part, inputs) in (0..).zip(parts) {
            // Each input now reaches several states by itself, and earlier ones times zero.
            let inputs = inputs.into_iter().map(|it| block.template.program.freeze(it)).collect();
            let mut sums = self.scan_lanes(block, &lanes, inputs);
            let last = |&sum: &Id| block.shuffle(sum, sum, |_| Some(width - 1));
            let mut whole: Vec<Id> = sums.iter().map(last).collect();
            let program = &mut block.template.program;
            if let Some(before) = total {
                sums = algebra.apply(program, by_lane, &before, &sums);
                whole = algebra.apply(program, by_part, &before, &whole);
            }
            if let Some(residue) = residue {
                sums[0] = program.binary(Op::Join(Operator::Add), sums[0], residue);
            }
            let from_start = self.times_power(program, by_lane, part * width);
            states.push(algebra.apply(program, &from_start, start, &sums));
            total = Some(whole);
        }
        (total.expect("a block has a part"), states)
    }

    /// The sum from a part's first iteration to each lane's. In groups of 2, 4, ... lanes, the
    /// later half takes in the last sum of the earlier half.
    fn scan_lanes(&self, block: &mut Block, lanes: &[Matrix], mut sums: Vec<Id>) -> Vec<Id> {
        let (algebra, width) = (self.algebra, block.width);
        let zero = block.template.program.number(algebra.ty.widened(width), 0);
        for (round, powers) in lanes[..lanes.len() - 1].iter().enumerate() {
            let half = 1 << round;
            let middle = |lane: u32| lane & !half | (half - 1);
            // The earlier half takes in nothing: by a factor of zero, if there is a factor anyway.
            let is_plain = powers.len() == 1 && block.template.program.is_number(powers[0][0], 1);
            let mask = |block: &mut Block, value, from: &dyn Fn(u32) -> u32| {
                block.shuffle(value, zero, |it| Some(if it & half == 0 { width } else { from(it) }))
            };
            let mut earlier = Vec::new();
            for &sum in &sums {
                earlier.push(match is_plain {
                    true => mask(block, sum, &middle),
                    false => block.shuffle(sum, sum, |lane| Some(middle(lane))),
                });
            }
            let factors = map(powers, |it| if is_plain { it } else { mask(block, it, &|it| it) });
            sums = algebra.apply(&mut block.template.program, &factors, &earlier, &sums);
        }
        sums
    }

    /// For groups of 1, 2, 4, ... lanes, the matrix to the powers 1, 2, 3, ... within each group.
    fn lane_powers(&self, block: &mut Block) -> Vec<Matrix> {
        let width = block.width;
        let in_lanes = |entry| {
            let entry = block.template.program.convert(entry, self.algebra.ty.element);
            block.template.program.splat(entry, width)
        };
        let mut lanes = vec![map(self.power(1), in_lanes)];
        for half in (0..width.ilog2()).map(|round| 1 << round) {
            let mut powers = lanes[lanes.len() - 1].clone();
            let later = self.times_power(&mut block.template.program, &powers, half);
            for (entry, &later) in powers.iter_mut().flatten().zip(later.iter().flatten()) {
                let choose = |lane| Some(lane + if lane & half == 0 { 0 } else { width });
                *entry = block.shuffle(*entry, later, choose);
            }
            lanes.push(powers);
        }
        lanes
    }

    /// `matrix` times the system's to the power `exponent`, which is rounded only once.
    fn times_power(&self, program: &mut Program, matrix: &Matrix, exponent: u32) -> Matrix {
        let factors = (0..).zip(self.powers).filter(|(bit, _)| exponent >> bit & 1 == 1);
        let multiply = |a: Matrix, b: Matrix| self.algebra.multiply(program, &a, &b);
        match factors.map(|(_, power)| power.clone()).reduce(multiply) {
            Some(power) => self.algebra.multiply(program, &power, matrix),
            None => matrix.clone(),
        }
    }

    fn power(&self, exponent: u32) -> &Matrix {
        &self.powers[exponent.ilog2() as usize]
    }
}

fn map(matrix: &Matrix, mut change: impl FnMut(Id) -> Id) -> Matrix {
    matrix.iter().map(|row| row.iter().map(|&entry| change(entry)).collect()).collect()
}
