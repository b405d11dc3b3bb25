//! Writes random PL/0' programs, for comparing a program's output before and after a pass.
//!
//! Each of the functions `f0`, `f1`, ... takes a trip count `n` and four inputs. The main block
//! draws those afresh in every round, and writes each function's result on a line of its own.
//! Arithmetic wraps, divisors are positive numbers and loops are counted, so every program is
//! well defined and ends.

mod expressions;
mod loops;

use clap::{Args, value_parser};
use fastrand::Rng;

const PARAMETERS: &str = "n, a, b, c, d";
const INPUTS: [&str; 4] = ["a", "b", "c", "d"];

/// Calls are made in groups of this many: optimisers are slow on one huge main block.
const GROUP: u32 = 32;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// The same seed gives the same program
    #[arg(long, value_name = "N")]
    seed: u64,
    /// How many functions to write, up to 250000
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u32).range(1..=250_000))]
    functions: u32,
    /// How many times to call each; 32 rounds try every trip count from 0 to 15
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
}

pub fn program(&Options { seed, functions, rounds }: &Options) -> String {
    let mut rng = Rng::with_seed(seed);
    let state = rng.i64(0..);
    let mut text =
        format!("// espalier generate --seed {seed} --functions {functions} --rounds {rounds}\n");
    for index in 0..functions {
        text += &function(index, rng.fork());
    }
    let mut calls = Vec::new();
    for first in (0..functions).step_by(GROUP as usize) {
        let members = first..functions.min(first + GROUP);
        let writes = Vec::from_iter(members.map(|index| format!("write f{index}({PARAMETERS})")));
        text += &format!("\nfunction from{first}({PARAMETERS})\n{};\n", compound(&writes));
        calls.push(format!("unused := from{first}({PARAMETERS})"));
    }
    text + &format!(
        include_str!("main.pl0.in"),
        state = state,
        rounds = rounds,
        calls = calls.join(";\n    ")
    )
}

fn function(index: u32, rng: Rng) -> String {
    let mut generator = Generator { rng, variables: Vec::new() };
    let body = if generator.one_in(3) { generator.straight_body() } else { generator.loop_body() };
    let variables = match generator.variables.as_slice() {
        [] => String::new(),
        names => format!("  var {};\n", names.join(", ")),
    };
    format!("\nfunction f{index}({PARAMETERS})\n{variables}{};\n", compound(&body))
}

/// `begin ... end`, with a statement a line.
fn compound(statements: &[String]) -> String {
    format!("begin\n  {}\nend", statements.join(";\n").replace('\n', "\n  "))
}

/// Writes one function.
struct Generator {
    rng: Rng,
    variables: Vec<String>,
}

impl Generator {
    /// Declares a variable.
    fn variable(&mut self, stem: &str) -> String {
        let name = format!("{stem}{}", self.variables.len());
        self.variables.push(name.clone());
        name
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.below(times) == 0
    }

    /// Always through `u32`: the numbers drawn for a `usize` depend on the machine.
    fn below(&mut self, bound: u32) -> u32 {
        self.rng.u32(..bound)
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize].clone()
    }
}
