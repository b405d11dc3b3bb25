//! The statements of one iteration of a kernel.

use super::{Kernel, types};

impl Kernel {
    pub fn iteration(&mut self) -> Vec<String> {
        let mut statements = Vec::new();
        if self.history > 0 {
            statements = self.filter();
            if self.is_simple || self.one_in(2) {
                return statements;
            }
        }
        // An author's unrolling: the same steps on each element of the stride.
        let copies = if self.one_in(2) { self.stride } else { 1 };
        let steps = self.rng.fork();
        let rest = self.rng.fork();
        for element in 0..copies {
            self.rng = steps.clone();
            for index in 0..self.states.len() {
                statements.push(self.step(index, element));
            }
        }
        self.rng = rest;
        if self.history == 0 && (self.states.is_empty() || self.one_in(3)) {
            let store = self.store();
            self.insert(&mut statements, store);
        }
        statements
    }

    fn store(&mut self) -> String {
        let input = self.input(0);
        let index = self.below(self.states.len().max(1) as u32) as usize;
        let value = match self.below(4) {
            _ if self.states.is_empty() => self.scaled(&input, 1),
            0 => format!("{} + {input}", self.read_state(index)),
            1 if !self.is_float() => format!("{} >> 3", self.read_state(index)),
            _ => self.read_state(index),
        };
        let target = if self.one_in(10) { self.at("r", 6) } else { self.output(0) };
        format!("{target} = {value};")
    }

    /// The variable, to be assigned.
    pub fn state(&self, index: usize) -> String {
        match index == 0 && self.is_in_memory {
            true if self.out_stride == 0 => self.at("out", 0),
            true => self.at("r", 5),
            false => format!("s{index}"),
        }
    }

    fn read_state(&self, index: usize) -> String {
        // A float that is wider than the inputs stays so.
        if self.is_float() { self.state(index) } else { self.cast(&self.state(index)) }
    }

    fn step(&mut self, index: usize, element: u32) -> String {
        let (target, own) = (self.state(index), self.read_state(index));
        let is_word = self.is_word();
        let input = self.input(element);
        let is_small = ["u8", "i8"].contains(&self.arrays[0]);
        let value = match self.below(24) {
            0..16 if self.states[index] == "_Bool" => {
                let (operator, level) = (self.pick(&["|", "&", "^"]), self.pick(&[1, 32, 63]));
                format!("{own} {operator} ({input} % 64 < {level})")
            }
            0 if self.is_float() => format!("{own} * ({input} / 512 + 1)"),
            // An `int` operand would make the product of two narrow integers signed.
            0 => format!("{own} * {}", self.cast(&format!("({input} | 1)"))),
            1 | 2 if !self.is_float() => format!("{own} {} {input}", self.pick(&["^", "|", "&"])),
            3 | 4 => self.extremum(vec![own, input]),
            1 | 2 => {
                let others = (0..2 + self.below(4)).map(|offset| self.element(element + offset));
                let terms = [own].into_iter().chain(others).collect();
                self.extremum(terms)
            }
            5 if index > 0 => self.read_state(index - 1),
            6 if is_word => format!("{own} << {} | (u8){input}", self.pick(&[8, 8, 9, 4])),
            7 if is_word && is_small => {
                format!("(u16){own} {} a[{} * i]", self.pick(&["+", "-"]), self.stride)
            }
            8 if !self.is_float() => format!("({own} ^ {input}) * {}", self.constant()),
            // It is linear modulo the constant only if no step can wrap.
            10..13 if ["u32", "u64"].contains(&self.work) => {
                let (factor, modulus) =
                    (self.pick(&[1, 31, 256]), self.pick(&[255, 65521, 1000003]));
                format!("({own} * {factor} + (u16){input}) % {modulus}")
            }
            9 if is_word => {
                format!("{} * {}", self.power(index), self.cast(&format!("({input} | 1)")))
            }
            _ => self.linear(index, input, element),
        };
        let value = match self.below(16) {
            0 if is_word => {
                format!("({value}) & {}", self.pick(&["255", "0xffff", "0x7fffffff", "1"]))
            }
            1 if is_word => format!("({})({value})", self.pick(&["u8", "i8", "u16", "i16", "i32"])),
            2 if is_word => {
                format!("({value}) % {}", self.pick(&["255u", "65521u", "1000000007u", "7u"]))
            }
            _ => value,
        };
        let (own, test) = (self.read_state(index), format!("if ({} & 4)", self.second()));
        match self.below(24) {
            0 if is_word => format!("{test} {target} = {value};"),
            1 if is_word => format!("{test} {target} = {value}; else {target} = {own} + 1;"),
            _ => format!("{target} = {value};"),
        }
    }

    /// A power of a variable, by squaring. Its exponent may be too large for the variable's type.
    fn power(&mut self, index: usize) -> String {
        let (ty, own, work) = (self.states[index], self.read_state(index), self.work);
        let bits = types::bits(ty).min(32);
        let squarings =
            format!("y = ({work})y * ({work})y; ").repeat(self.pick(&[1, 2, bits, bits]) as usize);
        let last = if self.one_in(4) { String::new() } else { format!(" * {own}") };
        format!("({{ {ty} y = {own}; {squarings}({work})y{last}; }})")
    }

    fn linear(&mut self, index: usize, input: String, element: u32) -> String {
        let own = self.read_state(index);
        let count = self.states.len();
        // Floats that only accumulate read only earlier variables, so that none grows
        // exponentially.
        let accumulates = self.one_in(3);
        let mut terms = vec![if accumulates { own } else { self.scaled(&own, 1) }];
        for other in (0..count).filter(|&other| other != index) {
            let state = self.read_state(other);
            match self.below(4) {
                0 | 1 if other < index && (accumulates || !self.is_float()) => terms.push(state),
                0 if self.is_float() => terms.push(format!("{} / 4096", self.scaled(&state, 4))),
                2 if !self.is_float() => terms.push(self.scaled(&state, 1)),
                _ => {}
            }
        }
        match self.below(8) {
            0 => terms.push(self.invariant()),
            1 | 2 => terms.extend([input, self.input(element), self.invariant()]),
            3 if terms.len() > 1 => {}
            _ => terms.push(input),
        }
        self.sum(terms)
    }

    pub fn sum(&mut self, mut terms: Vec<String>) -> String {
        let first = terms.swap_remove(self.below(terms.len() as u32) as usize);
        let join = |sum, term| format!("{sum} {} {term}", self.pick(&["+", "+", "+", "-"]));
        terms.into_iter().fold(first, join)
    }
}
