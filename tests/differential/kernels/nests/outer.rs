//! A nest's outer loop: the head that comes before a lane's inner loops, and the tail after them.

use super::Feature::*;
use super::Nest;
use super::places::Array;
use crate::kernels::control::block;

impl Nest {
    pub(super) fn outer_loop(&mut self) -> Vec<String> {
        let mut lines = vec![
            "W k0 = r[0], gain = r[1], carry = r[2], best = r[3], total = 0; I where = 0;".into(),
        ];
        if self.has(ChecksBounds) {
            lines.push(format!("\n#undef FAIL\n#define FAIL {}\n", self.failure()));
        }
        let (state, mut body) = self.head();
        body.extend(self.inner_loops(&state));
        body.push(format!("W s = {state}{};", self.pick(&["", "", " + u"])));
        body.extend(self.tail());
        let end = if self.has(Leaves) { "m + more_lanes" } else { "m" };
        lines.push(block(&format!("for (I i = 0; i < {end}; NEXT_LANE)"), &body));
        lines.push("end: r[0] = total; r[1] = best; r[2] = carry; words[COUNTER] = where;".into());
        lines
    }

    /// The function that its tail may call.
    pub(super) fn helper(&self) -> String {
        let (name, work, out) = (&self.name, self.work, self.element(Array::Out));
        format!("OUTLINED void put_{name}({out} *to, {work} value) {{ *to = value; }}\n")
    }

    /// Returns where a lane keeps its state, and the statements that start it.
    fn head(&mut self) -> (String, Vec<String>) {
        let mut lines = Vec::new();
        if self.has(HeadSkips) {
            lines.push("if (order[i] % 13 == 5) continue;".to_owned());
        }
        let start = match self.rng.u32(..10) {
            _ if self.has(Carries) => "carry".to_owned(),
            0 | 1 => self.at_lane(Array::B, "i"),
            2 => self.at_lane(Array::Out, "i"),
            3 => self.at_lane(Array::A, "i"),
            _ => self.pick(&["0", "0", "k0", "i"]).to_owned(),
        };
        let gain = if self.one_in(6) { self.at_lane(Array::B, "i") } else { "gain".to_owned() };
        lines.push(format!("W k1 = {gain}, u = {};", self.pick(&["0", "k0"])));
        if self.has(HeadStores) {
            let index = self.pick(&["i", "i + 1", "m + i"]);
            lines.push(format!("{} = k1;", self.at_lane(Array::Out, index)));
        }
        if self.has(SumsInMemory) {
            let state = self.at_lane(Array::Out, "i");
            lines.extend(self.one_in(2).then(|| format!("{state} = {start};")));
            return (state, lines);
        }
        let narrow = if self.is_float() { "float" } else { self.pick(&["u8", "u16", "i16"]) };
        lines.push(format!("{} kept = {start};", if self.one_in(6) { narrow } else { "W" }));
        ("kept".to_owned(), lines)
    }

    fn tail(&mut self) -> Vec<String> {
        let has_effect = self.has(Stores) || self.has(SumsInMemory);
        let count = self.pick(if has_effect { &[0, 0, 1] } else { &[1, 1, 2] });
        let mut lines = Vec::from_iter((0..count).map(|_| self.use_of_result()));
        if self.has(Carries) {
            let next = self.pick(&["carry * k0 + 1", "carry * carry + k0", "gain - carry", "s"]);
            lines.push(format!("carry = {next};"));
        }
        if self.has(Leaves) {
            let found = if self.is_float() { "s > 30" } else { "(s & 63) == 9" };
            let test = match self.one_in(2) {
                true => "is_last(i, m)".to_owned(),
                false => format!("({found}) | (i + 1 == last)"),
            };
            let place = self.rng.usize(..=lines.len());
            lines.insert(place, format!("if ({test}) {{ where = i; total += s; break; }}"));
        }
        lines
    }

    fn use_of_result(&mut self) -> String {
        let index = self.pick(&["i", "i", "i", "i", "i + 1", "i + 5", "2 * i", "m - 1 - i"]);
        let feeds_back = self.has(InPlace) || self.has(Substitutes);
        match self.rng.u32(..14) {
            _ if feeds_back && !self.one_in(4) => {
                format!("{} = s;", self.at_lane(Array::Out, index))
            }
            0 | 1 => "total += s;".to_owned(),
            2 => format!("total += s; {} = total;", self.at_lane(Array::Out, index)),
            3 | 4 => "if (s < best) { best = s; where = i; }".to_owned(),
            5 => format!("{} = s;", self.at_lane(Array::Out, "order[i]")),
            6 if !self.is_float() => format!("{} += s | 1;", self.looked_up(Array::Out, "s")),
            7 => format!("put_{1}(&{0}, s);", self.at_lane(Array::Out, index), self.name),
            8 if !self.is_float() => "total ^= rotated(s + total);".to_owned(),
            9 => format!("if (s > k0) {} = s;", self.at_lane(Array::Out, index)),
            _ => format!("{} = s;", self.at_lane(Array::Out, index)),
        }
    }
}
