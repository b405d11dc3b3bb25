//! Puts a kernel's loop in a function, and describes it to the runner.

use super::Kernel;
use super::traits::Trait;
use super::types::{self, SCALABLE};

impl Kernel {
    pub fn definition(&mut self) -> String {
        let code =
            if self.has(Trait::Textbook) { self.textbook_loop() } else { self.random_loop() };
        let [a, b, out] = self.arrays.map(|ty| self.element_type(ty));
        let is_restricted = !self.has(Trait::WritesB) && self.one_in(3);
        if !is_restricted && self.may_overlap() {
            self.traits.insert(Trait::MayOverlap);
        }

        // A result has a type with no padding, and like a multiplier it never slides.
        let work = self.work;
        let given = if self.is_vector() {
            format!("Bytes{}", types::vector_bytes(work))
        } else {
            work.into()
        };
        let result = if self.is_word() { "u64" } else { &given };
        let mut lines = vec![
            format!("{} {a} *a = pa; {b} *b = pb; {out} *out = po;", self.pragma),
            format!("{given} *k = given; {result} *r = results;"),
            format!("{work} k0 = {}, k1 = {};", self.at("k", 0), self.at("k", 1)),
        ];
        lines.append(&mut self.locals);
        let mut ending = Vec::new();
        for (index, ty) in self.states.clone().into_iter().enumerate() {
            let start = match self.pick(&["0", "1", "", "", "", ""]) {
                number if number.is_empty() || ty == SCALABLE => self.at("r", 4),
                number => format!("({work}){{0}} + {number}"),
            };
            lines.push(format!("{ty} s{index} = {start};"));
            if index == 0 || !self.one_in(4) {
                ending.push(format!("{} = {};", self.at("r", index), self.state(index)));
            }
            if ty == "u128" || ty == "u100" {
                ending.push(format!("r[{}] = s{index} >> 64;", 8 + index));
            }
        }
        let (name, restrict) = (&self.name, if is_restricted { "restrict " } else { "" });
        format!(
            "\n{}KERNEL void {name}(void *pa, void *pb, void *{restrict}po, void *given, \
             void *{restrict}results, u64 *restrict words, long n, long limit) {{\n  {}\n}}\n\
             IN_HANDLER({name})\n",
            self.helpers,
            [lines, code, ending].concat().join("\n  ")
        )
    }

    /// Its row in the runner's table, once it is defined.
    pub fn row(&self) -> String {
        let kind = match self.work {
            "float" | "floatx4" => "FLOATS",
            "double" | "doublex2" => "DOUBLES",
            _ => "INTEGERS",
        };
        let traits: String = self.traits.iter().map(|it| format!(" | {}", it.name())).collect();
        format!("  {{{}, {kind}, {}, 0{traits}}},\n", self.name, self.shapes().join(", "))
    }

    /// Whether it stays well defined, and can be judged, if `out` shares bytes with `a`.
    fn may_overlap(&self) -> bool {
        let [a, _, out] = self.arrays;
        // Rounding would reach the hash.
        let is_exact = !(self.hashes_floats && self.has(Trait::Regroups));
        let is_special =
            [Trait::SeeksZeroUp, Trait::SeeksZeroDown, Trait::Textbook, Trait::WritesB];
        (a == out || a == "u8") && is_exact && !is_special.into_iter().any(|it| self.has(it))
    }
}
