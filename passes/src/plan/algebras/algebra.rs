//! Matrices and vectors over whichever operator a recurrence joins with.

use crate::plan::{Flags, Id, Op, Operator, Program, Type};

/// The arithmetic of one recurrence. Only sums have coefficients other than zero and one.
#[derive(Clone, Copy, Debug)]
pub struct Algebra {
    pub operator: Operator,
    /// The type that the state is computed in.
    pub ty: Type,
    pub numbers: Numbers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbers {
    /// Integers that wrap at their width.
    Wrapping,
    /// Integers that are kept below this modulus.
    Residues(i64),
    Floats {
        /// The type that coefficients are computed in: a more precise one than the state's if the
        /// target has one, since a power's rounding error repeats in every block.
        precise: Type,
        flags: Flags,
        /// Whether a product and a sum may become one operation.
        fuses: bool,
    },
}

/// Rows of invariant coefficients.
pub type Matrix = Vec<Vec<Id>>;

/// A value as a sum of others, each with an invariant coefficient.
pub type Form = Vec<(Id, Id)>;

impl Algebra {
    /// The type that coefficients are computed in.
    pub fn precise(&self) -> Type {
        if let Numbers::Floats { precise, .. } = self.numbers { precise } else { self.ty }
    }

    /// The flags of new operations.
    pub fn flags(&self) -> Flags {
        if let Numbers::Floats { flags, .. } = self.numbers { flags } else { Flags::empty() }
    }

    pub fn modulus(&self) -> Option<i64> {
        if let Numbers::Residues(modulus) = self.numbers { Some(modulus) } else { None }
    }

    /// Whether its results depend on how its operations are grouped.
    pub fn rounds(&self) -> bool {
        self.ty.is_float() && !Operator::EXTREMA.contains(&self.operator)
    }

    /// A value of the original loop, in `ty`.
    pub fn adopt(&self, program: &mut Program, value: Id, ty: Type) -> Id {
        match (program.graph[value].int_value(), self.modulus()) {
            (Some(constant), Some(modulus)) => program.number(ty, constant.rem_euclid(modulus)),
            _ => program.convert(value, ty.element),
        }
    }

    /// `value` modulo the modulus, if there is one.
    pub fn reduce(&self, program: &mut Program, value: Id) -> Id {
        let (Some(modulus), ty) = (self.modulus(), program.ty(value)) else { return value };
        match program.graph[value].op {
            Op::Int(_) => self.adopt(program, value, ty),
            _ => {
                let modulus = program.number(ty, modulus);
                program.binary(Op::REMAINDER, value, modulus)
            }
        }
    }

    /// Joins each value times its coefficient, in order, in the values' type or in vectors of it.
    pub fn combine(&self, program: &mut Program, terms: &[(Id, Id)]) -> Option<Id> {
        let mut total: Option<Id> = None;
        for &(value, coefficient) in terms {
            let is_zero = self.operator == Operator::Add && program.is_number(value, 0);
            if is_zero || program.is_number(coefficient, 0) {
                continue;
            }
            let ty = program.ty(value);
            let apply = |program: &mut Program, op, operands: &[Id]| {
                program.flagged(op, operands, self.flags())
            };
            let factor = program.convert(coefficient, ty.element);
            let is_widened = ty.is_vector() && !program.ty(factor).is_vector();
            let factor = program.splat(factor, if is_widened { ty.lane_count() } else { 1 });
            let varies = !program.is_invariant(value);
            total = Some(match total {
                None => apply(program, Op::Join(Operator::Mul), &[value, factor]),
                Some(sum) if program.is_number(coefficient, 1) => {
                    apply(program, Op::Join(self.operator), &[value, sum])
                }
                Some(sum) if program.is_number(coefficient, -1) => {
                    apply(program, Op::Sub, &[sum, value])
                }
                Some(sum)
                    if varies && matches!(self.numbers, Numbers::Floats { fuses: true, .. }) =>
                {
                    apply(program, Op::MulAdd, &[value, factor, sum])
                }
                Some(sum) => {
                    let product = apply(program, Op::Join(Operator::Mul), &[value, factor]);
                    apply(program, Op::Join(Operator::Add), &[product, sum])
                }
            });
        }
        total
    }

    /// `matrix * state + addend`. The state joins last, as it is what the loop waits for.
    pub fn apply(
        &self,
        program: &mut Program,
        matrix: &Matrix,
        state: &[Id],
        addend: &[Id],
    ) -> Vec<Id> {
        let one = program.number(self.precise(), 1);
        let row = |(place, row): (usize, &Vec<Id>)| {
            let addend = addend.get(place).map(|&addend| (addend, one));
            let terms: Vec<_> =
                addend.into_iter().chain(state.iter().copied().zip(row.clone())).collect();
            match self.combine(program, &terms) {
                Some(total) if state.contains(&total) => total,
                Some(total) => self.reduce(program, total),
                None => program.number(program.ty(state[0]), 0),
            }
        };
        matrix.iter().enumerate().map(row).collect()
    }

    pub fn multiply(&self, program: &mut Program, left: &Matrix, right: &Matrix) -> Matrix {
        let columns = transpose(right).into_iter().map(|it| self.apply(program, left, &it, &[]));
        transpose(&columns.collect())
    }

    /// `matrix` to the powers 1, 2, 4 and so on, up to `highest`.
    pub fn powers(&self, program: &mut Program, matrix: &Matrix, highest: u32) -> Vec<Matrix> {
        let mut powers = vec![matrix.clone()];
        for last in 0..highest.ilog2() as usize {
            powers.push(self.multiply(program, &powers[last], &powers[last]));
        }
        powers
    }

    /// The terms of a row of `b`, ordered so that the invariant ones join outside the loop.
    pub fn invariants_first(&self, program: &Program, terms: &[(Id, Id)]) -> Vec<(Id, Id)> {
        let mut terms = terms.to_vec();
        terms.sort_by_key(|&(value, it)| (!program.is_invariant(value), !program.is_number(it, 1)));
        terms
    }

    /// What joins with a recurrence that starts at `initial` and changes nothing.
    pub fn neutral(&self, program: &mut Program, initial: Id) -> Id {
        match self.operator {
            Operator::Add | Operator::Or | Operator::Xor => program.number(self.ty, 0),
            Operator::Mul => program.number(self.ty, 1),
            Operator::And => program.number(self.ty, -1),
            _ => initial,
        }
    }
}

fn transpose(matrix: &Matrix) -> Matrix {
    (0..matrix.len()).map(|column| matrix.iter().map(|row| row[column]).collect()).collect()
}
