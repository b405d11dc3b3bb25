//! Writes random C loops over arrays, for the runner to call.
//!
//! Every kernel is well defined: integers are computed in unsigned types, or else are too small to
//! overflow, and floats grow fast only where overlapping arrays feed them back.

mod control;
mod function;
mod hidden;
mod inputs;
mod memory;
mod nests;
mod steps;
mod textbook;
mod traits;
mod types;

use std::collections::BTreeSet;

use fastrand::Rng;

use hidden::Hidden;
use traits::Trait;
pub use traits::{FLOAT_FLAGS, STRICT};

/// What the kernels of one program may use.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    /// What the program's flags let the compiler do to floats.
    pub freedoms: &'static [Trait],
    pub has_128_bits: bool,
    pub has_float_vectors: bool,
    pub has_scalable_vectors: bool,
    /// Whether `a < b ? a : b` takes the right one of two zeros, even if it may assume no NaNs.
    pub chooses_zeros: bool,
}

/// How many kernels of each sort a program has.
#[derive(Clone, Copy)]
pub struct Mix {
    pub loops: usize,
    pub nests: usize,
}

/// A file of kernels, `f0` and up.
pub fn program(rng: &mut Rng, setting: Setting, mix: Mix) -> String {
    let includes =
        ["prelude.h", "nests/prelude.h"].map(|it| format!("#include \"kernels/{it}\"\n"));
    let (mut text, mut table, count) = (includes.concat(), String::new(), mix.loops + mix.nests);
    for index in 0..mix.loops {
        let name = format!("f{index}");
        let is_simple = rng.u32(..3) == 0;
        let mut kernel = Kernel { name, rng: rng.fork(), setting, is_simple, ..Kernel::default() };
        kernel.choose_types();
        kernel.choose_layout();
        kernel.choose_hidden();
        text += &kernel.definition();
        table += &kernel.row();
    }
    for index in mix.loops..count {
        let (definition, row) = nests::nest(format!("f{index}"), rng.fork(), setting);
        text += &definition;
        table += &row;
    }
    text + &format!(
        "\nconst struct Kernel kernels[] = {{\n{table}}};\nconst int kernel_count = {count};\n"
    )
}

#[derive(Default)]
struct Kernel {
    name: String,
    rng: Rng,
    setting: Setting,
    traits: BTreeSet<Trait>,
    /// The macro of `prelude.h` that changes its float flags, if any.
    pragma: &'static str,
    /// Whether it has one variable and no early exit. Few loops with many features can be blocked,
    /// so a rare feature is best tried nearly alone.
    is_simple: bool,
    /// The type that arithmetic is done in.
    work: &'static str,
    /// The types of `a`, `b` and `out`, and of each state variable.
    arrays: [&'static str; 3],
    states: Vec<&'static str>,
    /// Whether it has an integer hash of its floats, beside any state.
    hashes_floats: bool,
    /// How many elements of `a` and of `out` an iteration passes over.
    stride: u32,
    out_stride: u32,
    descends: bool,
    /// How far past an iteration's first element it reads `a`, and how far back it reads `out`.
    reach: u32,
    history: u32,
    /// Whether the first state variable lives behind a pointer.
    is_in_memory: bool,
    /// Whether each vector of its arrays starts in the middle of the last.
    slides: bool,
    /// What the compiler is not told of its layout.
    hidden: Option<Hidden>,
    /// The functions that come before it, and the variables that it declares as it goes.
    helpers: String,
    locals: Vec<String>,
}

impl Kernel {
    fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.below(times) == 0
    }

    fn below(&mut self, bound: u32) -> u32 {
        self.rng.u32(..bound)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }

    /// Puts `statement` anywhere among `statements`.
    fn insert(&mut self, statements: &mut Vec<String>, statement: String) {
        statements.insert(self.below(statements.len() as u32 + 1) as usize, statement);
    }
}
