//! The usual sums and filters, which programs expect to stay about as accurate as they are written.
//! The runner calls them on long signals, with offsets and silences, and allows them little error.

use super::Kernel;
use super::control::block;
use super::traits::Trait;

/// No series here takes half this many terms to stop changing.
const MOST_TERMS: u32 = 10_000;

impl Kernel {
    pub fn textbook_loop(&mut self) -> Vec<String> {
        self.states = vec![self.states[0]; 2];
        if self.one_in(6) {
            return self.series();
        }
        let x = self.element(0);
        let is_difference = self.one_in(3);
        let input = match self.below(4) {
            _ if is_difference => format!("({} - {x})", self.element(1)),
            0 => format!("{x} * 0.25f"),
            _ => x,
        };
        let (pole, form) = (self.pole(), self.below(8));
        let is_sum = form < 3;
        let mut body = vec![match form {
            _ if is_sum => format!("s0 += {input};"),
            3 => format!("s0 = {pole} * s0 + {input};"),
            4 | 5 => format!("s0 = {pole} * (s0 + {input});"),
            6 => format!("s0 = {input} - s0;"),
            _ => {
                let radius: f64 = self.pick(&[0.5, 0.9, 0.99, 1.0]);
                let cosine = self.pick(&[0.0, 0.5, -0.5, 0.9]);
                let (near, far) = (2.0 * radius * cosine, radius * radius);
                let next = format!("{input} + {near:e}f * s0 - {far:e}f * s1");
                format!("{} next = {next}; s1 = s0; s0 = next;", self.states[0])
            }
        }];
        if self.one_in(2) {
            body.push("out[i] = s0;".to_owned());
            self.traits.extend((is_sum && !is_difference).then_some(Trait::Rises));
        } else {
            self.out_stride = 0;
        }
        vec![block("for (long i = 0; i < n; i++)", &body)]
    }

    /// A multiplier of size at most one.
    fn pole(&mut self) -> String {
        self.locals.push(format!("{} pole = 1 - k0 * k0;", self.states[0]));
        self.pick(&["pole", "pole", "0.5f", "0.99f", "0.999f", "0.999f", "-0.999f"]).to_owned()
    }

    /// A geometric series that is summed until it stops changing.
    fn series(&mut self) -> Vec<String> {
        self.out_stride = 0;
        let ty = self.states[0];
        let ratio = self.pick(&["2 * k0", "0.99f - k0 * k0", "k0 * k0 - 0.99f"]);
        self.locals.push(format!("{ty} ratio = {ratio}; long i;"));
        let body =
            [format!("{ty} old = s0; s0 += s1; s1 *= ratio;"), "if (s0 == old) break;".into()];
        let heading = format!("for (i = 0; i < {MOST_TERMS}; i++)");
        vec![block(&heading, &body), format!("words[COUNTER] = i > {MOST_TERMS} / 2;")]
    }
}
