//! Makes each generator's program for a seed.

use std::process::Command;

use anyhow::Result;
use fastrand::Rng;
use test_support::{Host, root};

use crate::folder::Folder;
use crate::kernels::{self, Mix};
use crate::recipe::Recipe;
use crate::target::System;

const DRIVER: &str = env!("CARGO_BIN_EXE_espalier");
/// The functions in a program of each of our own generators.
pub const KERNELS: Mix = Mix { loops: 40, nests: 3 };
pub const NESTS: Mix = Mix { loops: 0, nests: 12 };
const PL0_FUNCTIONS: usize = 250;

/// llvm-stress's programs cannot run, so they can be for any target.
const STRESS_TARGETS: [&str; 7] = [
    "",
    "-mtriple=x86_64-linux-gnu -mcpu=skylake-avx512",
    "-mtriple=i686-linux-gnu",
    "-mtriple=aarch64-linux-gnu -mattr=+sve2",
    "-mtriple=riscv64-linux-gnu -mattr=+v",
    "-mtriple=powerpc64-linux-gnu -mcpu=pwr9",
    "-mtriple=wasm32 -mattr=+simd128",
];

/// A program's source, in its folder.
#[derive(Default)]
pub struct Source {
    pub file: &'static str,
    pub flags: Vec<String>,
    /// What the optimised builds may do to floats. The reference does not get these.
    pub float_flags: &'static str,
    /// More flags, for making an object of its IR.
    pub back_end: &'static [&'static str],
    pub needs_runner: bool,
}

pub fn kernels(folder: &Folder, recipe: Recipe, seed: u64, mix: Mix) -> Result<Source> {
    let mut rng = Rng::with_seed(seed);
    let drawn = kernels::FLOAT_FLAGS[rng.usize(..kernels::FLOAT_FLAGS.len())];
    // Nests have floats only where those are strict.
    let (float_flags, freedoms) = if mix.loops == 0 { kernels::STRICT } else { drawn };
    let setting = kernels::Setting {
        freedoms,
        has_128_bits: recipe.target.is_64_bit(),
        // NEON flushes subnormals, even in vectors that strict code asks for.
        has_float_vectors: recipe.target.system != System::Arm,
        // Older versions of clang have no operators for them.
        has_scalable_vectors: recipe.target.has_scalable_vectors() && recipe.host.major >= 19,
        // ARM's back ends make it one instruction, for which -0 is less than 0. Older versions of
        // LLVM give it the flags of its comparison.
        chooses_zeros: !recipe.target.is_arm() && recipe.host.major >= 22,
    };
    folder.write("case.c", &kernels::program(&mut rng, setting, mix))?;
    let mut source = Source { float_flags, ..with_runner() };
    source.flags.extend((rng.u32(..4) == 0).then(|| "-fno-strict-aliasing".to_owned()));
    Ok(source)
}

/// How to build the kernels in `case.c`.
pub fn with_runner() -> Source {
    let flags = vec![format!("-I{}", root().join("tests/differential").display())];
    Source { file: "case.c", flags, needs_runner: true, ..Source::default() }
}

pub fn pl0(folder: &Folder, seed: u64) -> Result<Source> {
    let options = format!("generate --seed {seed} --functions {PL0_FUNCTIONS} -o case.pl0");
    folder.run(Command::new(DRIVER).args(options.split(' ')))?;
    let ir = folder.run(Command::new(DRIVER).args(["emit", "case.pl0"]))?;
    // Each function stays one, so that those that change can be counted.
    let keep = |line: &str| match line.strip_suffix('{').filter(|_| line.starts_with("define")) {
        Some(heading) => format!("{heading}noinline {{\n"),
        None => format!("{line}\n"),
    };
    folder.write("case.ll", &ir.lines().map(keep).collect::<String>())?;
    // An optimising back end would take most of the time; the other generators exercise it.
    Ok(Source { file: "case.ll", back_end: &["-O0"], ..Source::default() })
}

pub fn csmith(folder: &Folder, seed: u64) -> Result<Source> {
    let options = format!("--seed {seed} --max-funcs 3 --max-block-depth 2 --no-packed-struct");
    let program = folder.run(Command::new("csmith").args(options.split(' ')))?;
    // Checked arithmetic would cut every chain, and private globals would fold to constants.
    let mut heading = "#include \"csmith.h\"\n#define static\n".to_owned();
    for bits in [8, 16, 32, 64] {
        for (name, sign) in [("add", '+'), ("sub", '-'), ("mul", '*')] {
            let (ty, value) =
                (format!("int{bits}_t"), format!("(uint64_t)(a) {sign} (uint64_t)(b)"));
            heading += &format!("#define safe_{name}_func_{ty}_s_s(a, b) (({ty})({value}))\n");
        }
    }
    folder.write("case.c", &program.replace("#include \"csmith.h\"\n", &heading))?;
    let flags = vec!["-I/usr/include/csmith".to_owned()];
    Ok(Source { file: "case.c", flags, ..Source::default() })
}

/// Returns the name of a file of IR.
pub fn stress(folder: &Folder, host: &Host, seed: u64) -> Result<&'static str> {
    let mut generator = host.tool("llvm-stress");
    let mut ir = folder.run(generator.args([format!("-seed={seed}"), "-size=1000".to_owned()]))?;
    // It seldom makes chains, so its other arithmetic becomes adds. Floats may regroup.
    for (others, add) in [("sdiv udiv srem urem ashr lshr", "add"), ("fadd fdiv frem", "fadd fast")]
    {
        for other in others.split(' ') {
            ir = ir.replace(&format!("= {other} "), &format!("= {add} "));
        }
    }
    folder.write("case.ll", &ir)?;
    let target = STRESS_TARGETS[seed as usize % STRESS_TARGETS.len()];
    let mut opt = host.tool("opt");
    folder.run(opt.args(target.split_whitespace()).args(["-S", "case.ll", "-o", "before.ll"]))?;
    Ok("before.ll")
}
