//! Random counted loops. Most carry linear recurrences; some only come close, and a pass must
//! tell the difference.

use super::{Generator, INPUTS, compound};

/// A loop being written.
struct Loop {
    counter: String,
    before: Vec<String>,
    body: Vec<String>,
    /// The variables that the function's result may read.
    results: Vec<String>,
}

impl Generator {
    pub(super) fn loop_body(&mut self) -> Vec<String> {
        let counter = self.variable("i");
        let mut it = Loop { counter, before: Vec::new(), body: Vec::new(), results: Vec::new() };
        self.recurrence(&mut it);
        if self.one_in(4) {
            self.recurrence(&mut it);
        }
        let first = it.results[0].clone();
        if self.one_in(3) {
            self.observe(&mut it);
        }

        let mut statements = self.count(&it.counter, &mut it.body);
        if self.one_in(8) {
            let outer = self.variable("j");
            statements.push(format!("{outer} := {outer} + 1"));
            statements = vec![format!("while {outer} < n % 4 do {}", compound(&statements))];
        }
        it.before.extend(statements);

        let mut result = first;
        for name in &it.results[1..] {
            if !self.one_in(5) {
                result = format!("{result} + {name} * {}", self.rng.u32(..) | 1);
            }
        }
        if self.one_in(6) {
            result = format!("{result} + {}", it.counter);
        }
        it.before.push(format!("return {result}"));
        it.before
    }

    /// The statements that run `body` about `n` times, in one of the ways that people count.
    fn count(&mut self, i: &str, body: &mut Vec<String>) -> Vec<String> {
        let (start, test, step) = match self.below(10) {
            0 => ("n", "> 0", "- 1"),
            1 => ("n", "<> 0", "- 1"),
            2 => ("0", "<> n", "+ 1"),
            3 => ("1", "<= n", "+ 1"),
            4 => ("0", "< n", "+ 3"),
            5 => ("a % 9", "< n", "+ 1"),
            // For some inputs the counter wraps on its way.
            6 => ("b", "<> b + n", "+ 1"),
            _ => ("0", "< n", "+ 1"),
        };
        let place = if self.one_in(6) { 0 } else { body.len() };
        body.insert(place, format!("{i} := {i} {step}"));
        vec![format!("{i} := {start}"), format!("while {i} {test} do {}", compound(body))]
    }

    fn recurrence(&mut self, it: &mut Loop) {
        let x = self.state(it);
        let (data, sign, m) = (self.data(it), self.sign(), self.coefficient());
        let updates = match self.below(14) {
            // Reductions.
            0 => vec![format!("{x} := {x}{sign}{data}{}{}", self.sign(), self.data(it))],
            1 => vec![format!("{x} := {data}{sign}{x}")],
            2 => vec![format!("{x} := {x} * (2 * {data} + 1)")],
            // Hashes: plain, multiplied last, unrolled by hand, and with no data at all.
            3..=5 => vec![format!("{x} := {x} * {m}{sign}{data}")],
            6 => vec![format!("{x} := ({x}{sign}{data}) * {m}")],
            7 => (0..2 + self.below(3))
                .map(|_| format!("{x} := {m} * {x} + {}", self.data(it)))
                .collect(),
            8 => vec![format!("{x} := {x} * {m}{sign}{}", self.leaf(&INPUTS))],
            // Coupled sums, as in Fletcher's checksum.
            9 | 10 => {
                let mut updates = vec![format!("{x} := {x} + {data}")];
                let mut previous = x;
                for _ in 0..=self.below(2) {
                    let y = self.state(it);
                    updates.push(format!("{y} := {y}{}{previous}", self.sign()));
                    previous = y;
                }
                updates
            }
            11 | 12 => self.filter(it, x, &data),
            _ => self.matrix(it, x),
        };
        it.body.extend(updates);
    }

    /// A recurrence of the second or third order: the older values move down a line.
    fn filter(&mut self, it: &mut Loop, newest: String, data: &str) -> Vec<String> {
        let mut line = vec![newest];
        line.extend((0..=self.below(2)).map(|_| self.state(it)));
        let next = self.variable("t");
        let mut updates = vec![format!("{next} := {}", self.combination(data, &line))];
        updates.extend(line.windows(2).rev().map(|pair| format!("{} := {}", pair[1], pair[0])));
        updates.push(format!("{} := {next}", line[0]));
        updates
    }

    /// Two or three values, each made from all of them.
    fn matrix(&mut self, it: &mut Loop, first: String) -> Vec<String> {
        let mut states = vec![first];
        states.extend((0..=self.below(2)).map(|_| self.state(it)));
        let (mut updates, mut copies) = (Vec::new(), Vec::new());
        for state in &states {
            let (next, data) = (self.variable("t"), self.data(it));
            updates.push(format!("{next} := {}", self.combination(&data, &states)));
            copies.push(format!("{state} := {next}"));
        }
        [updates, copies].concat()
    }

    fn combination(&mut self, data: &str, states: &[String]) -> String {
        states.iter().fold(data.to_owned(), |sum, state| match self.below(3) {
            0 => format!("{state}{}({sum})", self.sign()),
            _ => format!("{sum}{}{state} * {}", self.sign(), self.coefficient()),
        })
    }

    /// Uses a recurrence's value inside the loop, at any point of the body.
    fn observe(&mut self, it: &mut Loop) {
        let x = self.pick(&it.results);
        let statement = match self.below(8) {
            0..=2 => format!("{0} := {0} + {1}", self.state(it), self.quotient(&[&x])),
            3 => format!("{} := {x}", self.state(it)),
            4 => format!("if odd {x} / 4 then {0} := {0} + 1", self.state(it)),
            5 => format!("if {x} % 199 = 7 then return {x} + {}", it.counter),
            // These two stop it from being linear with constant coefficients.
            6 => format!("{x} := {x} + {}", self.quotient(&[&x])),
            _ => format!("{x} := {x} * (2 * {} + 1)", it.counter),
        };
        let place = self.below(it.body.len() as u32 + 1);
        it.body.insert(place as usize, statement);
    }

    /// A new variable that the loop carries.
    fn state(&mut self, it: &mut Loop) -> String {
        let name = self.variable("x");
        it.before.push(format!("{name} := {}", self.leaf(&INPUTS)));
        it.results.push(name.clone());
        name
    }

    /// What stands in for an array's element: a factor that varies with the counter.
    fn data(&mut self, Loop { counter: i, .. }: &Loop) -> String {
        let mixed = format!("({i} * {} + {})", self.pick(&INPUTS), self.pick(&INPUTS));
        match self.below(8) {
            0 => i.clone(),
            1 => format!("({i} * {mixed})"),
            2 => format!("({})", self.sum(&[i, &mixed, "c", "d"], 4)),
            _ => format!("({})", self.quotient(&[&mixed])),
        }
    }

    fn coefficient(&mut self) -> String {
        if self.one_in(4) { self.pick(&INPUTS).to_owned() } else { self.multiplier() }
    }
}
