//! The types that a kernel computes in, and the rules for its floats.

use super::Kernel;
use super::traits::{self, Trait};

const ELEMENTS: [&str; 10] = ["u8", "u8", "i8", "u16", "i16", "u32", "u32", "i32", "u64", "i64"];
/// Only some targets have the last two of each of these.
const ODD_STATES: [&str; 9] =
    ["_Bool", "_Bool", "_Bool", "u5", "i13", "u24", "u48", "u100", "u128"];
const ODD_WORDS: [&str; 4] = ["u24", "u48", "u100", "u128"];
const VECTORS: [&str; 7] = ["u8x16", "u16x8", "u32x4", "u32x2", "u64x2", "floatx4", "doublex2"];

pub const SCALABLE: &str = "u32xN";

impl Kernel {
    pub fn choose_types(&mut self) {
        let setting = self.setting;
        self.work = match self.below(16) {
            _ if setting.has_scalable_vectors && self.one_in(4) => SCALABLE,
            0..5 => "u32",
            5..8 => "u64",
            8 => self.pick_available(&ODD_WORDS, setting.has_128_bits),
            9..13 => "float",
            13..15 => "double",
            _ => self.pick_available(&VECTORS, setting.has_float_vectors),
        };
        let (work, is_word) = (self.work, self.is_word());
        self.arrays = [work; 3];
        if is_word {
            let [a, b, out] = [(); 3].map(|()| self.pick(&ELEMENTS));
            self.arrays = [a, b, if self.one_in(2) { a } else { out }];
        }
        if self.is_float() {
            self.choose_float_rules();
        }
        let state = match self.below(8) {
            0 | 1 if is_word => self.pick(&ELEMENTS),
            2 if is_word => self.pick_available(&ODD_STATES, setting.has_128_bits),
            0 if work == "float" => "double",
            // Its format depends on the target.
            0 if work == "double" && self.has(Trait::Regroups) => "long double",
            1 | 2 if work == "double" => "float",
            _ => work,
        };
        self.traits.extend((work == "double" && state == "float").then_some(Trait::NarrowState));
        let is_stateless = self.hashes_floats && self.one_in(2);
        let count = if self.is_simple { 1 } else { self.pick(&[1, 1, 1, 2, 2, 2, 3, 4]) };
        for _ in 0..if is_stateless { 0 } else { count } {
            let differs = is_word && self.one_in(8);
            let ty = if differs { self.pick(&ELEMENTS) } else { state };
            self.states.push(ty);
        }
    }

    fn choose_float_rules(&mut self) {
        self.traits.extend(self.setting.freedoms);
        let more: &[Trait];
        (self.pragma, more) = match self.below(12) {
            0 => ("FAST", traits::FAST),
            1 if self.has(Trait::Regroups) => ("IN_ORDER", &[][..]),
            1 => ("REGROUPED", &[Trait::Regroups][..]),
            _ => ("", &[][..]),
        };
        self.traits.extend(more);
        if self.is_vector() {
            return;
        }
        if self.has(Trait::Regroups) && self.one_in(4) {
            self.traits.insert(Trait::Textbook);
        } else {
            self.hashes_floats = self.one_in(4);
        }
    }

    fn pick_available(&mut self, types: &[&'static str], has_all: bool) -> &'static str {
        self.pick(if has_all { types } else { &types[..types.len() - 2] })
    }

    pub fn is_float(&self) -> bool {
        self.work.starts_with(['f', 'd'])
    }

    pub fn is_vector(&self) -> bool {
        self.work.contains('x')
    }

    /// Whether it works on scalar integers.
    pub fn is_word(&self) -> bool {
        !self.is_float() && !self.is_vector()
    }

    pub fn cast(&self, value: &str) -> String {
        format!("({}){value}", self.work)
    }
}

/// The size of a type of vectors.
pub fn vector_bytes(ty: &str) -> u32 {
    match ty {
        SCALABLE => 32,
        "u32x2" => 8,
        _ => 16,
    }
}

/// The width of a type of integers.
pub fn bits(ty: &str) -> u32 {
    ty[1..].parse().unwrap_or(1)
}
