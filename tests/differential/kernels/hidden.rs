//! What a kernel leaves until run time, so that a fast path has to assume it.

use super::Kernel;
use super::traits::Trait;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hidden {
    /// How far `a` moves in an iteration.
    Stride,
    /// How far back its one earlier output lies.
    Distance,
    /// How many earlier outputs it reads.
    Order,
    /// Its count and the address of `out`, which it loads again and again.
    Bounds,
}

impl Kernel {
    pub fn choose_hidden(&mut self) {
        let is_special = self.has(Trait::Textbook) || self.has(Trait::WritesB) || self.is_vector();
        if is_special || self.out_stride == 0 || !self.one_in(4) {
            return;
        }
        let hidden = self.pick(&[Hidden::Stride, Hidden::Distance, Hidden::Order, Hidden::Bounds]);
        let number = match hidden {
            Hidden::Stride => self.stride,
            Hidden::Bounds => 0,
            Hidden::Distance | Hidden::Order => {
                (self.history, self.out_stride) = (self.pick(&[1, 2, 3, 4, 4, 5, 8]), 1);
                self.history
            }
        };
        let ty = self.pick(&["long", "long", "int", "unsigned", "u8"]);
        self.locals.push(match hidden {
            Hidden::Bounds => "long *length = places[0]; __typeof__(out) *base = places[1]; \
                               *length = n, *base = out; FORGET;"
                .to_owned(),
            _ => format!("{ty} number = numbers[{number}];"),
        });
        self.hidden = Some(hidden);
    }

    pub fn spelled_stride(&self) -> String {
        match self.hidden {
            Some(Hidden::Stride) => "number".to_owned(),
            _ => self.stride.to_string(),
        }
    }

    /// The earlier outputs are summed by an inner loop, or by a `switch` that falls through.
    pub fn filter_of_hidden_order(&mut self) -> Vec<String> {
        let (work, newest) = (self.work, self.output(0));
        let (sign, scale) = (if self.descends { "+" } else { "-" }, self.pick(&["8", "16"]));
        let scale = if self.is_float() { format!(" / {scale}") } else { String::new() };
        let term = |back: &str| {
            format!("sum += k[({back}) & 7] * ({work})*(&{newest} {sign} ({back})){scale};")
        };
        let terms = if self.one_in(2) {
            format!("for (int t = 0; t < number; t++) {}", term("t + 1"))
        } else {
            let case = |back: u32| format!("case {back}: {} ", term(&back.to_string()));
            format!("switch (number) {{ {}}}", (1..=8).rev().map(case).collect::<String>())
        };
        let shift = if !self.is_float() && self.one_in(2) { " >> 2" } else { "" };
        vec![format!("{{ {work} sum = {}; {terms} {newest} = sum{shift}; }}", self.input(0))]
    }

    /// Leaves if `out` has no room for another element.
    pub fn bounds_check(&mut self) -> String {
        self.locals.push("uintptr_t end = (uintptr_t)out + words[BOUND];".to_owned());
        let order = self.pick(&[">", ">="]);
        format!("if ((uintptr_t)(&out[{} * i] + 1) {order} end) break;", self.out_stride)
    }
}
