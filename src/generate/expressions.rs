//! Random chains: sums, products and Horner forms over a list of names.

use super::{Generator, INPUTS};

impl Generator {
    /// A few chains, each free to read the earlier ones, so that some have several uses.
    pub(super) fn straight_body(&mut self) -> Vec<String> {
        let mut names = INPUTS.to_vec();
        let count = self.below(4);
        let temporaries = Vec::from_iter((0..count).map(|_| self.variable("t")));
        let mut body = Vec::new();
        for temporary in &temporaries {
            body.push(format!("{temporary} := {}", self.chain(&names)));
            names.push(temporary);
        }
        // Each is read at least once, or it would be dead and test nothing.
        let uses = String::from_iter(temporaries.iter().map(|name| self.sign().to_owned() + name));
        body.push(format!("return {}{uses}", self.chain(&names)));
        body
    }

    fn chain(&mut self, names: &[&str]) -> String {
        let longest = if self.one_in(8) { 40 } else { 10 };
        let length = 3 + self.below(longest);
        match self.below(4) {
            0 => self.product(names, length.min(12)),
            1 => self.horner(names, length),
            _ => self.sum(names, length),
        }
    }

    pub(super) fn sum(&mut self, names: &[&str], length: u32) -> String {
        let mut sum = self.term(names);
        for _ in 1..length {
            let (sign, term) = (self.sign(), self.term(names));
            sum = if self.one_in(8) { format!("{term}{sign}({sum})") } else { sum + sign + &term };
        }
        sum
    }

    fn product(&mut self, names: &[&str], length: u32) -> String {
        Vec::from_iter((0..length).map(|_| self.factor(names))).join(" * ")
    }

    fn horner(&mut self, names: &[&str], degree: u32) -> String {
        let point = if self.one_in(4) { self.multiplier() } else { self.pick(names).to_owned() };
        let mut polynomial = self.leaf(names);
        for _ in 0..degree {
            let (sign, coefficient) = (self.sign(), self.leaf(names));
            polynomial = match self.below(8) {
                0 => format!("({polynomial}) * {point}"),
                1 | 2 => format!("{coefficient}{sign}{point} * ({polynomial})"),
                _ => format!("({polynomial}) * {point}{sign}{coefficient}"),
            };
        }
        polynomial
    }

    fn term(&mut self, names: &[&str]) -> String {
        match self.below(8) {
            0 | 1 => self.product(names, 2),
            2 => format!("{} * {}", self.pick(names), self.multiplier()),
            3 | 4 => self.quotient(names),
            _ => self.leaf(names),
        }
    }

    fn factor(&mut self, names: &[&str]) -> String {
        match self.below(3) {
            0 => format!("({}{}{})", self.pick(names), self.sign(), self.leaf(names)),
            _ => self.leaf(names),
        }
    }

    /// A term that algebra cannot see into, and so cannot merge with its neighbours.
    pub(super) fn quotient(&mut self, names: &[&str]) -> String {
        format!("{} {} {}", self.pick(names), self.pick(&["/", "%"]), 2 + self.below(254))
    }

    pub(super) fn leaf(&mut self, names: &[&str]) -> String {
        match self.below(12) {
            0 => self.below(100).to_string(),
            1 => self.multiplier(),
            2 => format!("-{}", self.pick(names)),
            _ => self.pick(names).to_owned(),
        }
    }

    /// Mostly odd: powers of an even number soon wrap to 0, and hide whatever they multiply.
    pub(super) fn multiplier(&mut self) -> String {
        match self.below(8) {
            0 => self.pick(&[-1, 2, 10, 256, i64::MIN, i64::MAX]),
            1 | 2 => self.rng.i64(..) | 1,
            _ => self.pick(&[3, -3, 5, 31, 33, 131, 65599, 1_099_511_628_211]),
        }
        .to_string()
    }

    pub(super) fn sign(&mut self) -> &'static str {
        if self.one_in(4) { " - " } else { " + " }
    }
}
