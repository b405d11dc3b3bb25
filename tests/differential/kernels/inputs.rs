//! The operands of a kernel's statements.

use super::Kernel;
use super::traits::Trait;
use super::types::SCALABLE;

impl Kernel {
    /// `value` times an invariant. Floats that share a sum with `others` shrink accordingly.
    pub fn scaled(&mut self, value: &str, others: u32) -> String {
        match self.below(8) {
            0..3 if self.is_float() && others <= 2 => format!("{value} * {}", self.invariant()),
            _ if self.is_float() => {
                let size =
                    self.pick(&[0.99, 0.9, 0.5, -0.75, 0.125, 1e-3, 0.0]) / f64::from(others);
                format!("{value} * {size:e}f")
            }
            0 => format!("({value} << {})", self.below(8)),
            1 => format!("(({value} << {}) {} {value})", self.below(8), self.pick(&["+", "-"])),
            2 => format!("{}{value}", self.pick(&["~", "-"])),
            _ => format!("{value} * {}", self.invariant()),
        }
    }

    pub fn invariant(&mut self) -> String {
        match self.below(8) {
            0 | 1 => self.pick(&["k0", "k1"]).to_owned(),
            2 => self.at("k", 2),
            _ => self.constant(),
        }
    }

    pub fn constant(&mut self) -> String {
        match self.below(4) {
            _ if self.is_float() => {
                self.pick(&["0.25f", "0.4f", "-0.3f", "0.25f", "0.4f", "-0.3f", "0.0f"]).to_owned()
            }
            _ if self.is_vector() => self.pick(&["3", "31", "33", "2", "101"]).to_owned(),
            0 => format!("({}){}u", self.work, self.rng.u64(..)),
            _ => {
                let value = self.pick(&["31", "33", "2", "3", "10", "256", "65599", "-1", "-5"]);
                self.cast(value)
            }
        }
    }

    /// An operand that does not depend on the state.
    pub fn input(&mut self, element: u32) -> String {
        let (x, y) = (self.element(element), self.second());
        let is_word = self.is_word();
        let value = match self.below(24) {
            0 | 1 => format!("{x} * {y}"),
            2 => self.scaled(&x, 1),
            3 => self.extremum(vec![x, y]),
            4 if is_word => format!("{x} ^ {}", self.cast("i")),
            5 if is_word => format!("{x} >> ({y} & 7)"),
            6 if is_word => format!("{x} < {y} ? {x} : {}", self.invariant()),
            7 if is_word => format!("{x} / ({y} | 1)"),
            8 if is_word => self.cast(&format!("__builtin_popcount({x})")),
            9 if is_word => format!("k[{x} & 7]"),
            10 => (0..2 + self.below(9)).fold(self.invariant(), |inner, _| {
                format!("({inner}) * {x} + {}", self.invariant())
            }),
            11 | 12 => {
                let operator =
                    if is_word { self.pick(&["+", "-", "^", "|", "&", "*"]) } else { "+" };
                let terms = (1..3 + self.below(7)).map(|offset| self.element(element + offset));
                terms.fold(x, |chain, term| format!("{chain} {operator} {term}"))
            }
            13 => {
                let offset = self.below(self.stride + 1);
                format!("{x} - {}", self.element(offset))
            }
            14 if is_word => format!("{}({x})", self.pick(&["rotated", "callees[(u32)k0 & 1]"])),
            15 | 16 if is_word => format!("callees[{x} & 1]({y})"),
            _ => return x,
        };
        self.cast(&format!("({value})"))
    }

    /// The element of `b`, unless that is an output.
    pub fn second(&mut self) -> String {
        if self.has(Trait::WritesB) { self.element(1) } else { self.cast(&self.at("b", "i")) }
    }

    /// The least or the greatest of `terms`.
    pub fn extremum(&mut self, terms: Vec<String>) -> String {
        let (work, function) = (self.work, self.extremum_function());
        let (ty, order) = (self.pick(&[work, "i32", "i64"]), self.pick(&["<", ">", "<="]));
        let join = |a, b| match &function {
            Some(function) => format!("{function}(({work})({a}), ({work})({b}))"),
            // No builtin takes a scalable vector.
            None if work == SCALABLE => format!("({a} | {b})"),
            None => format!("({work})(({ty}){a} {order} ({ty}){b} ? ({ty}){a} : ({ty}){b})"),
        };
        terms.into_iter().reduce(join).expect("there are terms")
    }

    /// A function for the minimum or maximum of floats or of vectors.
    fn extremum_function(&mut self) -> Option<String> {
        (!self.is_word() && self.work != SCALABLE).then_some(())?;
        let (which, spelling) = (self.pick(&["min", "max"]), self.pick(&["chosen", "hasty", ""]));
        if spelling.is_empty() || self.is_vector() {
            // It may take either of two zeros.
            self.traits.insert(Trait::NoSignedZeros);
            return Some(format!("__builtin_elementwise_{which}"));
        }
        if spelling == "hasty" {
            self.traits.extend([Trait::NoNans, Trait::NoInfinities]);
        }
        if self.has(Trait::NoNans) && !self.setting.chooses_zeros {
            self.traits.insert(Trait::NoSignedZeros);
        }
        Some(format!("{spelling}_{which}_{}", self.work))
    }
}
