//! Random expressions have the value that Rust's wrapping arithmetic gives them, in every
//! language and in MLIR.

use fastrand::Rng;

use crate::{Check, espalier, mlir_opt};

struct Expressions {
    rng: Rng,
    bits: u32,
}

type Valued = (String, i64);

impl Expressions {
    fn sample(bits: u32, count: usize) -> Vec<Valued> {
        let mut expressions = Self { rng: Rng::with_seed(bits.into()), bits };
        Vec::from_iter((0..count).map(|_| expressions.sum(3)))
    }

    fn wrap(&self, value: i128) -> i64 {
        (value as i64) << (64 - self.bits) >> (64 - self.bits)
    }

    fn sum(&mut self, depth: u32) -> Valued {
        self.chain("+-", |this| this.chain("*/%", |this| this.factor(depth)))
    }

    fn chain(&mut self, operators: &str, operand: impl Fn(&mut Self) -> Valued) -> Valued {
        let (mut text, mut value) = operand(self);
        for _ in 0..self.rng.u32(..3) {
            let (right_text, right) = operand(self);
            let operator = self.rng.choice(Vec::from_iter(operators.chars())).unwrap();
            let (left, right) = (i128::from(value), i128::from(right));
            value = self.wrap(match operator {
                '+' => left + right,
                '-' => left - right,
                '*' => left * right,
                _ if right == 0 => continue,
                '/' => left / right,
                _ => left % right,
            });
            text += &format!(" {operator} {right_text}");
        }
        (text, value)
    }

    fn factor(&mut self, depth: u32) -> Valued {
        let least = i64::MIN >> (64 - self.bits);
        let value = match self.rng.u32(..8) {
            0 | 1 if depth > 0 => {
                let (text, value) = self.sum(depth - 1);
                return (format!("-({text})"), self.wrap(-i128::from(value)));
            }
            2 => self.rng.choice([least, !least, -1]).unwrap(),
            3 | 4 => self.rng.i64(least..=!least),
            _ => self.rng.i64(-9..=9),
        };
        (value.to_string(), value)
    }
}

/// The sample, after the two divisions on which a machine traps.
fn cases(bits: u32, count: usize) -> Vec<Valued> {
    let least = i64::MIN >> (64 - bits);
    let edges = vec![(format!("{least} / -1"), least), (format!("{least} % -1"), 0)];
    [edges, Expressions::sample(bits, count)].concat()
}

fn lines(cases: &[Valued], line: impl Fn(usize, &Valued) -> String) -> String {
    cases.iter().enumerate().map(|(index, case)| line(index, case) + "\n").collect()
}

fn assignments(cases: &[Valued]) -> String {
    lines(cases, |index, (text, _)| format!("assign o{index} = {text};"))
}

#[test]
fn in_expressions() {
    let cases = cases(32, 20);
    let printed = espalier("repl").given(lines(&cases, |_, case| case.0.clone())).prints();
    assert_eq!(printed, lines(&cases, |_, case| case.1.to_string()));
}

#[test]
fn in_pl0() {
    let cases = cases(64, 300);
    let source = format!("begin {} end", lines(&cases, |_, case| format!("write {};", case.0)));
    let printed = espalier("run --lang pl0 -").given(source).prints();
    assert_eq!(printed, lines(&cases, |_, case| case.1.to_string()));
}

#[test]
fn in_assignments() {
    let cases = cases(64, 300);
    let printed = espalier("run --lang sv -").given(assignments(&cases)).prints();
    assert_eq!(printed, lines(&cases, |index, case| format!("o{index} = {}", case.1)));
}

#[test]
fn in_mlir() {
    let cases = cases(64, 300);
    let mlir = espalier("emit --mlir --lang sv -").given(assignments(&cases)).prints();
    // MLIR names a folded constant after its value: `%c-5_i64`.
    let folded = mlir_opt().arg("--canonicalize").given(mlir).prints();
    let results = Vec::from_iter(cases.iter().map(|case| format!("%c{}_i64", case.1)));
    crate::assert_has(&folded, &format!("return {} :", results.join(", ")));
}
