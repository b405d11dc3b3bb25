//! Evaluates a polynomial as a tree: `low + x^k * high`, split where the result comes soonest.
//!
//! With equally early coefficients that is Estrin's scheme. With a late leading coefficient, as
//! in an unrolled hash, it is `rest + x^n * late`. Splitting only at `k = 1` is Horner's rule.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::chain::Factor;
use super::shaper::{Shaper, Timed};
use super::sum::{self, Part};
use crate::plan::timing::ALWAYS;
use crate::plan::{Op, Operator, Time};

/// Each squaring doubles a float power's error, and past this it outgrows that of Horner's rule.
const HIGHEST_FLOAT_POWER: usize = 8;

/// What a shape computes that Horner's rule does not.
#[derive(Clone, Debug)]
pub struct Power {
    /// The variable, and its highest power.
    pub base: Timed,
    pub exponent: usize,
    /// For floats, the sum of the terms' magnitudes, which bounds the rounding errors.
    pub magnitude: Option<Timed>,
}

/// Builds the tree with no power above `limit`, and with sums no wider than that.
pub fn build(shaper: &mut Shaper, limit: u32) -> (Timed, Option<Power>) {
    let tree = shaper.tree;
    let levels = tree.levels.iter().map(|terms| sum::build(shaper, terms, limit)).collect();
    let (multiply, add) = if shaper.fuses() {
        (0, shaper.latency(Op::MulAdd))
    } else {
        (shaper.latency(Op::Join(Operator::Mul)), shaper.latency(Op::Join(Operator::Add)))
    };
    let mut polynomial = Polynomial {
        square: shaper.latency(Op::Join(Operator::Mul)),
        shaper,
        levels,
        limit: (limit as usize).min(if tree.rounds() { HIGHEST_FLOAT_POWER } else { usize::MAX }),
        multiply,
        add,
        splits: FxHashMap::default(),
        powers: FxHashMap::default(),
    };
    let whole = polynomial.evaluate(0..tree.levels.len()).expect("a tree has terms");
    let highest = polynomial.powers.keys().max().filter(|&&exponent| exponent > 1);
    let power = highest.copied().map(|exponent| Power {
        base: polynomial.powers[&1],
        exponent,
        magnitude: tree.rounds().then(|| polynomial.magnitude()),
    });
    (whole.finished(shaper), power)
}

struct Polynomial<'a, 'b> {
    shaper: &'a mut Shaper<'b>,
    levels: Vec<Option<Part>>,
    limit: usize,
    /// The latencies of a power's multiplication, and of a step's multiplication and add.
    square: Time,
    multiply: Time,
    add: Time,
    /// For a range of levels: when its value is ready, and where its high part starts.
    splits: FxHashMap<Range<usize>, (Time, usize)>,
    powers: FxHashMap<usize, Timed>,
}

impl Polynomial<'_, '_> {
    /// The value of these levels as a polynomial of their own; none if they are all empty.
    fn evaluate(&mut self, levels: Range<usize>) -> Option<Part> {
        if levels.len() == 1 {
            return self.levels[levels.start];
        }
        let (_, split) = self.best_split(levels.clone());
        let low = self.evaluate(levels.start..split);
        let Some(high) = self.evaluate(split..levels.end) else { return low };
        let high = high.computed(self.shaper);
        let factor = self.factor(levels.start..split);
        let product = Part::new(self.shaper, high.value, Some(factor), high.negative);
        Some(low.map_or(product, |low| sum::join(self.shaper, low, product)))
    }

    /// The same shape over the magnitudes of the coefficients and of the variable.
    fn magnitude(mut self) -> Timed {
        for level in self.levels.iter_mut().flatten() {
            let value = level.computed(self.shaper).value;
            *level = Part { value: self.shaper.magnitude(value), times: None, negative: false };
        }
        let base = self.shaper.magnitude(self.powers[&1]);
        self.powers.retain(|exponent, _| exponent % 2 == 0);
        self.powers.insert(1, base);
        self.evaluate(0..self.levels.len()).expect("a tree has terms").finished(self.shaper)
    }

    fn best_split(&mut self, levels: Range<usize>) -> (Time, usize) {
        if levels.len() == 1 {
            return (self.levels[levels.start].map_or(ALWAYS, |part| part.ready()), levels.end);
        }
        if let Some(&known) = self.splits.get(&levels) {
            return known;
        }
        // Powers of two are shared between the parts, so on a tie the largest of them wins.
        let doubling = (0..=(levels.len() - 1).ilog2()).rev().map(|exponent| 1 << exponent);
        let mut best = (Time::MAX, levels.start + 1);
        for length in doubling.chain([levels.len() - 1]) {
            let split = levels.start + length;
            // Horner's first step may cancel exactly, as in `x - 1`, so a float's is kept.
            let parts_first_step = split + 1 == self.levels.len() && length > 1;
            // So is its last, since in `(1 + x) + x^2 * ...` a small square is always rounded away.
            let parts_last_step = levels.start == 0 && length > 1;
            let parts_step = parts_first_step || parts_last_step;
            if length > self.limit || parts_step && self.shaper.tree.rounds() {
                continue;
            }
            let low = self.best_split(levels.start..split).0;
            let high = self.best_split(split..levels.end).0.max(self.power_ready(length));
            let ready = low.max(high + self.multiply) + self.add;
            if ready < best.0 {
                best = (ready, split);
            }
        }
        self.splits.insert(levels, best);
        best
    }

    fn power_ready(&self, exponent: usize) -> Time {
        let Factor::Value(base) = self.shaper.tree.factors[0] else { return ALWAYS };
        let squarings = exponent.next_power_of_two().ilog2();
        self.shaper.leaf(base).ready + Time::from(squarings) * self.square
    }

    /// The product of these levels' factors.
    fn factor(&mut self, levels: Range<usize>) -> Timed {
        match self.shaper.tree.factors[levels.start] {
            Factor::Value(_) => self.power(levels.len()),
            Factor::Constant(value) if levels.len() == 1 => self.shaper.constant(Op::Int(value)),
            Factor::Constant(_) => {
                let middle = levels.start + levels.len() / 2;
                let halves =
                    [levels.start..middle, middle..levels.end].map(|half| self.factor(half));
                self.shaper.push(Op::Join(Operator::Mul), &halves)
            }
        }
    }

    fn power(&mut self, exponent: usize) -> Timed {
        if let Some(&known) = self.powers.get(&exponent) {
            return known;
        }
        let power = match self.shaper.tree.factors[0] {
            // If it were `undef`, its uses in a power could disagree with its other uses.
            Factor::Value(base) if exponent == 1 => {
                let base = self.shaper.leaf(base);
                if self.limit == 1 { base } else { self.shaper.push(Op::Freeze, &[base]) }
            }
            _ => {
                let half = exponent.next_power_of_two() / 2;
                let factors = [self.power(half), self.power(exponent - half)];
                self.shaper.push(Op::Join(Operator::Mul), &factors)
            }
        };
        self.powers.insert(exponent, power);
        power
    }
}
