//! Makes the program for a seed, and checks what the plugin does to it.

use std::collections::BTreeSet;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use test_support::{Host, root};

use crate::folder::{Folder, HANG};
use crate::recipe::{self, Recipe, Source};
use crate::{Tally, compare, kernels};

const DRIVER: &str = env!("CARGO_BIN_EXE_espalier");
/// The functions in a program of each of our own generators.
const KERNELS: usize = 100;
const PL0_FUNCTIONS: usize = 250;
/// Some of csmith's programs never end. One that needs more seconds than this is left out.
const PATIENCE: u32 = 1;
const SIGKILL: i32 = 9;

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

#[derive(Clone, Copy, Debug)]
pub enum Generator {
    Kernels,
    Pl0,
    Csmith,
    Stress,
}

/// Checks one program. The error names the folder that it is kept in.
pub fn check(generator: Generator, seed: u64) -> Result<Tally> {
    let folder = Folder::new(&format!("{generator:?}-{seed}").to_lowercase())?;
    let recipe = Recipe::of(seed);
    let outcome = match generator {
        Generator::Kernels => run(&folder, &kernels(&folder, seed)?, recipe, HANG),
        Generator::Pl0 => run(&folder, &pl0(&folder, seed)?, recipe, HANG),
        Generator::Csmith => run(&folder, &csmith(&folder, seed)?, recipe, PATIENCE),
        Generator::Stress => stress(&folder, recipe.host, seed),
    };
    outcome.with_context(|| format!("{generator:?} {seed}, kept in {}", folder.keep().display()))
}

fn kernels(folder: &Folder, seed: u64) -> Result<Source> {
    let mut rng = Rng::with_seed(seed);
    folder.write("case.c", &kernels::program(&mut rng, KERNELS))?;
    let home = root().join("tests/differential/kernels");
    let mut flags = vec![format!("-I{}", home.display()), "-ffast-math".to_owned()];
    flags.extend((rng.u32(..4) == 0).then(|| "-fno-strict-aliasing".to_owned()));
    let linking = vec![home.join("runner.c").display().to_string()];
    Ok(Source { file: "case.c", flags, linking })
}

fn pl0(folder: &Folder, seed: u64) -> Result<Source> {
    let options = format!("generate --seed {seed} --functions {PL0_FUNCTIONS} -o case.pl0");
    folder.run(Command::new(DRIVER).args(options.split(' ')))?;
    let ir = folder.run(Command::new(DRIVER).args(["emit", "case.pl0"]))?;
    // Each function stays one, so that those that change can be counted.
    let keep = |line: &str| match line.strip_suffix('{').filter(|_| line.starts_with("define")) {
        Some(heading) => format!("{heading}noinline {{\n"),
        None if line.starts_with("target ") => String::new(),
        None => format!("{line}\n"),
    };
    folder.write("case.ll", &ir.lines().map(keep).collect::<String>())?;
    // An optimising back end would take most of the time; the other generators exercise it.
    Ok(Source { file: "case.ll", flags: Vec::new(), linking: vec!["-O0".to_owned()] })
}

fn csmith(folder: &Folder, seed: u64) -> Result<Source> {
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
    Ok(Source { file: "case.c", flags, linking: Vec::new() })
}

fn run(folder: &Folder, source: &Source, mut recipe: Recipe, seconds: u32) -> Result<Tally> {
    if source.file.ends_with(".ll") {
        // The driver writes the default host's IR, and has no debug info.
        recipe = Recipe { host: Host::default_host(), has_debug_info: false, ..recipe };
    }
    let reference =
        folder.attempt(&Recipe::reference().link(folder, source, source.file)?, seconds)?;
    if seconds == PATIENCE && reference.status.signal() == Some(SIGKILL) {
        return Ok(Tally { endless: 1, ..Tally::default() });
    }
    ensure!(reference.status.success(), "unoptimised, it ends with {}", reference.status);
    let expected = String::from_utf8(reference.stdout)?;
    folder.write("expected", &expected)?;
    judge(folder, source, recipe, &expected).context(recipe.to_string())
}

/// LLVM has faults of its own, so what also goes wrong without the plugin is only counted.
fn judge(folder: &Folder, source: &Source, recipe: Recipe, expected: &str) -> Result<Tally> {
    let build = |recipe: Recipe| {
        let ir = recipe.optimize(folder, source)?;
        let output = folder.attempt(&recipe.link(folder, source, &recipe.file("ll"))?, HANG)?;
        let mut wrong = compare::outputs(expected, &String::from_utf8_lossy(&output.stdout));
        if !output.status.success() {
            wrong.insert("status".to_owned(), output.status.to_string());
        }
        anyhow::Ok((ir, wrong))
    };
    let (ir, mut wrong) = match build(recipe) {
        Ok(built) => built,
        Err(error) if build(recipe.without_plugin()).is_ok() => return Err(error),
        Err(_) => return Ok(Tally { wrong_without_plugin: 1, ..Tally::default() }),
    };
    let mut tally = count(folder, &recipe.file("yaml"), &ir)?;
    if !wrong.is_empty() {
        let (_, excused) = build(recipe.without_plugin())?;
        tally.wrong_without_plugin = 1;
        wrong.retain(|heading, _| !excused.contains_key(heading));
        ensure!(wrong.is_empty(), "{wrong:#?}");
    }

    let ignores_debug_info = |recipe: Recipe, with: &str| {
        let without = Recipe { has_debug_info: false, ..recipe }.optimize(folder, source)?;
        compare::code(&without, with).context("-g changes the code")
    };
    if recipe.has_debug_info
        && let Err(error) = ignores_debug_info(recipe, &ir)
    {
        let plain = recipe.without_plugin();
        ensure!(ignores_debug_info(plain, &plain.optimize(folder, source)?).is_err(), error);
        tally.wrong_without_plugin = 1;
    }
    if recipe.preparation.is_some() {
        is_settled(folder, recipe.host, &recipe.file("ll"))?;
    }
    Ok(tally)
}

fn stress(folder: &Folder, host: &Host, seed: u64) -> Result<Tally> {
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
    let ir = recipe::rebalance(host, folder, "before.ll", "plugin.yaml")?;
    folder.write("plugin.ll", &ir)?;
    is_settled(folder, host, "plugin.ll")?;
    count(folder, "plugin.yaml", &ir)
}

fn is_settled(folder: &Folder, host: &Host, file: &str) -> Result<()> {
    let again = recipe::rebalance(host, folder, file, "again.yaml")?;
    compare::code(&folder.read(file)?, &again).context("a second run changes the code")
}

/// Reads what the pass did from its remarks.
fn count(folder: &Folder, file: &str, ir: &str) -> Result<Tally> {
    let remarks = folder.read(file)?;
    ensure!(!remarks.contains("failed its check"), "the checker rejected a plan: see {file}");
    let functions_with = |name: &str| -> BTreeSet<&str> {
        let field =
            |remark, key| str::lines(remark).find_map(|it| it.strip_prefix(key)).map(str::trim);
        let named = remarks.split("--- !").filter(|remark| field(remark, "Name:") == Some(name));
        named.filter_map(|remark| field(remark, "Function:")).collect()
    };
    let [trees, loops] = ["Rebalanced", "Blocked"].map(functions_with);
    let changed = trees.union(&loops).count();
    Ok(Tally {
        programs: 1,
        changed_programs: changed.min(1),
        functions: ir.matches("\ndefine ").count(),
        changed,
        with_trees: trees.len(),
        with_loops: loops.len(),
        ..Tally::default()
    })
}
