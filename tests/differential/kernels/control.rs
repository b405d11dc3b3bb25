//! A kernel's loop: how it counts, and how it may leave early.

use super::Kernel;
use super::hidden::Hidden;
use super::traits::Trait;

/// A loop of `i` over `0..n`, in one of its spellings.
struct Heading {
    text: String,
    /// The condition, within an iteration, that it is not the last.
    goes_on: String,
}

impl Kernel {
    /// The lines of the loop, and those that keep its integer results.
    pub fn random_loop(&mut self) -> Vec<String> {
        let seeks_zero = !self.is_simple && !self.is_vector() && self.one_in(4);
        let heading = self.heading(seeks_zero);
        let (mut body, mut after) = (self.iteration(), Vec::new());
        if self.hashes_floats {
            self.locals.push("u32 hash = 1;".to_owned());
            let (x, level) = (self.element(0), self.pick(&["0", "0", "0.75f"]));
            let factor = self.pick(&[31, 33, 65599]);
            self.insert(&mut body, format!("hash = hash * {factor} + ({x} > {level});"));
            after.push("words[HASH] = hash;".to_owned());
        }
        if seeks_zero {
            self.traits.insert(if self.descends {
                Trait::SeeksZeroDown
            } else {
                Trait::SeeksZeroUp
            });
            let place = if self.one_in(3) { body.len() } else { 0 };
            body.insert(place, format!("if (a[{} * i] == 0) break;", self.stride));
        }
        if !self.is_simple && self.is_word() && self.one_in(10) {
            let exit = format!("if ((u8){} == 77 || i == 333) break;", self.state(0));
            self.insert(&mut body, exit);
        }
        if !self.descends && self.out_stride > 0 && self.one_in(8) {
            let check = self.bounds_check();
            self.insert(&mut body, check);
        }
        if self.one_in(if seeks_zero { 2 } else { 6 }) {
            body.push(self.counter(&heading));
            if !self.is_simple && self.one_in(2) {
                let order = self.pick(&[">=", ">=", ">", "=="]);
                body.push(format!("if (j {order} bound) break;"));
            }
            after.extend((!self.one_in(3)).then(|| "words[COUNTER] = j;".to_owned()));
        }
        [vec![block(&heading.text, &body)], after].concat()
    }

    fn heading(&mut self, seeks_zero: bool) -> Heading {
        let index = self.pick(&["long", "long", "int", "unsigned", "unsigned long"]);
        let up_to =
            |end: &str| (format!("for ({index} i = 0; i < {end}; i++)"), format!("i + 1 < {end}"));
        let (text, goes_on) = match (self.descends, self.below(12)) {
            (true, 0..6) => (format!("for ({index} i = n; i-- > 0;)"), "i".into()),
            (true, _) => ("for (long i = n - 1; i >= 0; i--)".into(), "i > 0".into()),
            _ if self.hidden == Some(Hidden::Bounds) => up_to("*length"),
            (_, 0..8) if seeks_zero => up_to("limit"),
            (_, 0) => {
                let count = self.pick(&["8", "33", "64", "100", "128", "255", "256"]);
                let (text, goes_on) = up_to(count);
                (format!("if (n >= {count}) {text}"), goes_on)
            }
            (_, 1) => ("for (u8 i = 0; i != (u8)n; i++)".into(), "(u8)(i + 1) != (u8)n".into()),
            (_, 2) => up_to(&format!("n && i < ({index})(limit - 3)")),
            (_, 3 | 4) => {
                let (a, out) = (self.stride, self.out_stride);
                let b = if self.has(Trait::WritesB) { out } else { 1 };
                let moves = format!("a += {a}, b += {b}, out += {out}");
                (format!("for (long i = 0, left = n; left--; {moves})"), "left".into())
            }
            _ => up_to("n"),
        };
        Heading { text, goes_on }
    }

    /// The step of a second counter, `j`, for the end of the body.
    fn counter(&mut self, heading: &Heading) -> String {
        let ty = self.pick(&["u32", "u32", "u32", "u64", "u16"]);
        self.locals.push(format!("{ty} j = 0; u32 m = words[DIVISOR]; u16 bound = words[BOUND];"));
        let (usual, odd) = (1 + self.below(4), 5 + self.below(4));
        // Some of these are undefined if `m` is zero, as it is for a loop that leaves at once.
        let step = match self.below(11) {
            0..3 => format!("{} ? {usual} : {odd}", heading.goes_on),
            3 => format!("i ? {usual} : {odd}"),
            4..7 => "32 - __builtin_clz(m)".to_owned(),
            7 => "__builtin_ctz(m) + 1".to_owned(),
            8 => "100 / m".to_owned(),
            9 => "m".to_owned(),
            _ => usual.to_string(),
        };
        format!("j += {step};")
    }
}

/// `heading`, and the `statements` in braces.
pub fn block(heading: &str, statements: &[String]) -> String {
    format!("{heading} {{\n    {}\n  }}", statements.join("\n    "))
}
