//! A nest's inner loops, and the recurrences in them.

use super::Feature::*;
use super::places::Array;
use super::{Nest, Trait};
use crate::kernels::control::block;

/// Each takes the inputs `x` and `y` into the state `s`, and some have a second variable `u`.
const FLOAT_STEPS: [&str; 14] = [
    "s += x;",
    "s += x * y;",
    "s += x * y;",
    "s -= x * y;",
    "s += (x - y) * (x - y);",
    "s = k0 * s + x;",
    "s = s * x / 256 + y;",
    "W t = x + k0 * s - k1 * u; u = s; s = t;",
    "W t = k0 * x + s; s = k1 * x - k0 * t + u; u = y * x - k1 * t;",
    "s += x * k0; s = s > 2 ? 2 : s; s = s < -1 ? -1 : s;",
    "s += (x > s ? k0 * k0 : k1 * k1) * (x - s);",
    "if (x > y) s += x;",
    "s = (s + x) / (2 + y * y);",
    "W t = s + (x - u); u = (t - s) - (x - u); s = t;",
];
const INTEGER_STEPS: [&str; 13] = [
    "s = (s ^ x) * 16777619;",
    "s = (s ^ x) * 16777619 + y;",
    "s = (s << 5 | s >> (8 * sizeof s - 5)) + x * y;",
    "s += x; s += s << 10; s ^= s >> 6;",
    "s = (s ^ s >> 15) * 0x85ebca6b + (x ^ y);",
    "s += x; u = (u ^ s) * 33; s ^= u >> 7;",
    "s = s >> 4 ^ nibbles[(s ^ x) & 15];",
    "s = s * 3 + x; s = s > 60000 ? 60000 - (y & 255) : s;",
    "i32 t = (i16)s + (i8)x; s = t > 900 ? 900 : t < -900 ? -900 : t;",
    "s = (s & 1 ? s >> 1 ^ k0 : s >> 1) ^ x;",
    "s = (s * 251 + x) % 65521;",
    "s = (s ^ k0) / (x & 7 | 1) + y;",
    "s = (s * k1 + x) % (k0 | 1);",
];

/// The first value of `j`, and the one after its last, which is never less.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bounds {
    pub first: &'static str,
    pub end: &'static str,
}

impl Bounds {
    pub const FULL: Self = Self { first: "0", end: "n" };
    const COMPRESSED: Self = Self { first: "starts[i]", end: "starts[i + 1]" };

    /// Whether `j` goes on from one lane to the next, and so is an index by itself.
    pub fn is_global(self) -> bool {
        self == Self::COMPRESSED
    }
}

impl Nest {
    pub(super) fn choose_bounds(&mut self) {
        if self.has(Triangular) || self.has(Substitutes) && self.features.len() == 1 {
            self.traits.push(Trait::Square);
            let (first, end) = self.pick(&[
                ("0", "i"),
                ("0", "i + 1"),
                ("i", "n"),
                ("i + 1", "n"),
                ("0", "n - i"),
            ]);
            self.bounds = Bounds { first, end };
        } else if self.has(Ragged) {
            let lengths = Bounds { first: "0", end: "starts[i + 1] - starts[i]" };
            self.bounds = self.pick(&[Bounds::COMPRESSED, Bounds::COMPRESSED, lengths]);
        }
        self.traits.extend(self.has(SeeksZero).then_some(Trait::SeeksZeroUp));
    }

    /// The loops of one lane, which keep their state in `state` and in `u`.
    pub(super) fn inner_loops(&mut self, state: &str) -> Vec<String> {
        let stores_first = self.has(Stores) && (!self.has(SecondLoop) || self.one_in(3));
        let mut lines = vec![self.inner_loop(state, stores_first)];
        if self.has(SecondLoop) {
            lines.push(format!("k1 = {state}{};", if self.is_float() { " / 1024" } else { "" }));
            lines.push(self.inner_loop(state, self.has(Stores) && !stores_first));
        }
        lines
    }

    fn inner_loop(&mut self, state: &str, stores: bool) -> String {
        let mut lines = Vec::new();
        let x = if self.has(Walks) {
            let (declaration, step) = self.walker();
            lines.push(declaration);
            format!("*walk; walk += {step}")
        } else {
            self.at_trip(Array::A)
        };
        let mut body = vec![format!("W s = {state}, x = {x};")];
        body.extend(self.trip(stores));
        body.push(format!("{state} = s;"));
        if self.has(Breaks) {
            let tests = match self.is_float() {
                true => ["s > 20", "x > 0.99f", "s < k0"],
                false => ["(s & 127) == 5", "(u8)x == (u8)k0", "(x & 31) != 0"],
            };
            let place = self.pick(&[1, body.len()]);
            body.insert(place, format!("if ({}) break;", self.pick(&tests)));
        }
        let mut body = body.join(" ");

        let levels =
            format!("for (I l = 0; l < {}; l++)", self.pick(&["depth", "depth", "DEEPEST"]));
        let is_level_inside = self.has(ThirdLevel) && self.one_in(4);
        if is_level_inside {
            body = block(&levels, &[body]);
        }
        lines.extend(self.counted(&body));
        block(if self.has(ThirdLevel) && !is_level_inside { &levels } else { "" }, &lines)
    }

    /// What one trip does with `s` and `x`.
    fn trip(&mut self, stores: bool) -> Vec<String> {
        let mut lines = Vec::new();
        if self.has(SeeksZero) {
            lines.push("if (x == 0) break;".to_owned());
            // This traps if it is done ahead of the exit.
            lines.extend(self.one_in(3).then(|| "s += k0 / x;".to_owned()));
        }
        let step = self.pick(if self.is_float() { &FLOAT_STEPS } else { &INTEGER_STEPS });
        let y = match self.rng.u32(..8) {
            _ if self.has(Substitutes) => {
                lines.push(format!("x *= {};", self.at_trip(Array::B)));
                "k1".to_owned()
            }
            _ if !step.contains('y') => "0".to_owned(),
            0 if !self.is_float() => self.looked_up(Array::B, "s ^ x"),
            1 if !self.is_float() => self.looked_up(Array::B, "x"),
            2 => "k1".to_owned(),
            _ if self.has(SeeksZero) => "k1".to_owned(),
            _ => self.at_trip(Array::B),
        };
        lines.push(format!("W y = {y}; {step}"));
        if stores {
            let (place, value) =
                (self.at_trip(Array::Out), self.pick(&["s", "s", "s + x", "x * k1"]));
            lines.push(format!("{place} {} {value};", self.pick(&["=", "=", "=", "+="])));
        }
        lines
    }

    /// The loops that run `body` for each `j`.
    fn counted(&mut self, body: &str) -> Vec<String> {
        let Bounds { first, mut end } = self.bounds;
        if self.has(SeeksZero) {
            end = "n + more_trips";
        }
        let at = |j: &str| format!("{{ I j = {j}; {body} }}");
        if self.has(Unrolled) {
            let times = self.pick(&[2, 2, 4]);
            let copies = Vec::from_iter((0..times).map(|it| at(&format!("trip + {it}"))));
            return vec![
                format!("I trip = {first};"),
                block(&format!("for (; trip + {times} <= {end}; trip += {times})"), &copies),
                block(&format!("for (; trip < {end}; trip++)"), &[at("trip")]),
            ];
        }
        let may_descend = !self.has(SeeksZero) && !self.has(Walks);
        let (heading, j) = match self.rng.u32(..10) {
            _ if self.has(Wraps) => {
                (format!("I trip = {first} + up; trip != {end} + up; trip++"), "trip + down")
            }
            0 if may_descend => (format!("I trip = {end}; trip > {first}; trip--"), "trip - 1"),
            1..5 => (format!("I trip = {first}, stop = {end}; trip < stop; trip++"), "trip"),
            _ => (format!("I trip = {first}; trip < {end}; trip++"), "trip"),
        };
        vec![block(&format!("for ({heading})"), &[at(j)])]
    }
}
