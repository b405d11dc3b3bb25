//! The statements of one iteration of a kernel.

use super::Kernel;

impl Kernel {
    pub fn iteration(&mut self) -> Vec<String> {
        let mut statements = Vec::new();
        if self.one_in(7) {
            statements.push(self.filter());
            if self.one_in(2) {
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
        if self.history == 0 && self.one_in(3) {
            let index = self.below(self.states.len() as u32) as usize;
            let value = match self.below(4) {
                0 => format!("{} + {}", self.read_state(index), self.input(0)),
                1 if !self.is_float() => format!("{} >> 3", self.read_state(index)),
                _ => self.read_state(index),
            };
            let target = if self.one_in(10) { "r[6]".to_owned() } else { self.output(0) };
            let place = self.below(statements.len() as u32 + 1) as usize;
            statements.insert(place, format!("{target} = {value};"));
        }
        statements
    }

    /// The variable, to be assigned.
    pub fn state(&self, index: usize) -> String {
        if index == 0 && self.is_in_memory { "r[5]".to_owned() } else { format!("s{index}") }
    }

    fn read_state(&self, index: usize) -> String {
        // A float that is wider than the inputs stays so.
        if self.is_float() { self.state(index) } else { self.cast(&self.state(index)) }
    }

    fn cast(&self, value: &str) -> String {
        format!("({}){value}", self.work)
    }

    /// The element of `out` that was written `back` elements ago.
    fn output(&self, back: u32) -> String {
        let offset = if self.descends { back } else { self.history - back };
        format!("out[{} * i + {offset}]", self.out_stride)
    }

    /// A recurrence through memory.
    fn filter(&mut self) -> String {
        self.history = self.pick(&[1, 1, 2, 2, 3, 4, 8]);
        let mut terms = vec![self.input(0)];
        for back in 1..=self.history {
            if back == self.history || !self.one_in(4) {
                let earlier = self.cast(&self.output(back));
                terms.push(self.scaled(&earlier, self.history));
            }
        }
        let sum = self.sum(terms);
        let shift = if !self.is_float() && self.one_in(4) { " >> 2" } else { "" };
        format!("{} = ({sum}){shift};", self.output(0))
    }

    fn step(&mut self, index: usize, element: u32) -> String {
        let (target, own) = (self.state(index), self.read_state(index));
        let is_word = self.is_word();
        let input = self.input(element);
        let is_small = ["u8", "i8"].contains(&self.arrays[0]);
        let value = match self.below(24) {
            0 if self.is_float() => format!("{own} * ({input} / 512 + 1)"),
            0 => format!("{own} * ({input} | 1)"),
            1 | 2 if !self.is_float() => format!("{own} {} {input}", self.pick(&["^", "|", "&"])),
            3 | 4 => self.extremum(&own, &input),
            5 if index > 0 => self.read_state(index - 1),
            6 if is_word => format!("{own} << {} | (u8){input}", self.pick(&[8, 8, 9, 4])),
            7 if is_word && is_small => {
                format!("(u16){own} {} a[{} * i]", self.pick(&["+", "-"]), self.stride)
            }
            8 if !self.is_float() => format!("({own} ^ {input}) * {}", self.constant()),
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
        match self.below(24) {
            0 if is_word => format!("if (b[i] & 4) {target} = {value};"),
            1 if is_word => format!("if (b[i] & 4) {target} = {value}; else {target} = {own} + 1;"),
            _ => format!("{target} = {value};"),
        }
    }

    fn linear(&mut self, index: usize, input: String, element: u32) -> String {
        let own = self.read_state(index);
        let count = self.states.len();
        // Floats that only accumulate read only earlier variables, so that none grows exponentially.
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

    fn sum(&mut self, mut terms: Vec<String>) -> String {
        let first = terms.swap_remove(self.below(terms.len() as u32) as usize);
        let join = |sum, term| format!("{sum} {} {term}", self.pick(&["+", "+", "+", "-"]));
        terms.into_iter().fold(first, join)
    }

    /// `value` times an invariant. Floats that share a sum with `others` shrink accordingly.
    fn scaled(&mut self, value: &str, others: u32) -> String {
        match self.below(8) {
            0..3 if self.is_float() && others <= 2 => format!("{value} * {}", self.invariant()),
            _ if self.is_float() => {
                let size = self.pick(&[0.99, 0.9, 0.5, -0.75, 0.125, 1e-3]) / f64::from(others);
                format!("{value} * {size:e}f")
            }
            0 => format!("({value} << {})", self.below(8)),
            1 => format!("(({value} << {}) {} {value})", self.below(8), self.pick(&["+", "-"])),
            2 => format!("{}{value}", self.pick(&["~", "-"])),
            _ => format!("{value} * {}", self.invariant()),
        }
    }

    fn invariant(&mut self) -> String {
        match self.below(8) {
            0 | 1 => self.pick(&["k0", "k1"]).to_owned(),
            2 => "k[2]".to_owned(),
            _ => self.constant(),
        }
    }

    fn constant(&mut self) -> String {
        match self.below(4) {
            _ if self.is_float() => self.pick(&["0.25f", "0.4f", "-0.3f"]).to_owned(),
            _ if self.is_vector() => self.pick(&["3", "31", "33", "2", "101"]).to_owned(),
            0 => format!("({}){}u", self.work, self.rng.u64(..)),
            _ => {
                let value = self.pick(&["31", "33", "2", "3", "10", "256", "65599", "-1", "-5"]);
                self.cast(value)
            }
        }
    }

    fn extremum(&mut self, a: &str, b: &str) -> String {
        if !self.is_word() {
            let [a, b] = [a, b].map(|value| self.cast(&format!("({value})")));
            return format!("__builtin_elementwise_{}({a}, {b})", self.pick(&["min", "max"]));
        }
        let (ty, order) = (self.pick(&[self.work, "i32", "i64"]), self.pick(&["<", ">", "<="]));
        self.cast(&format!("(({ty}){a} {order} ({ty}){b} ? ({ty}){a} : ({ty}){b})"))
    }

    /// An operand that does not depend on the state.
    fn input(&mut self, element: u32) -> String {
        let (x, y) = (self.element(element), self.cast("b[i]"));
        let is_word = self.is_word();
        let value = match self.below(24) {
            0 | 1 => format!("{x} * {y}"),
            2 => self.scaled(&x, 1),
            3 => self.extremum(&x, &y),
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
            _ => return x,
        };
        self.cast(&format!("({value})"))
    }

    fn element(&mut self, offset: u32) -> String {
        self.reach = self.reach.max(offset);
        self.cast(&format!("a[{} * i + {offset}]", self.stride))
    }
}
