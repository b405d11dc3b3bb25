//! Checks what the plugin does to the program for a seed.

use std::os::unix::process::ExitStatusExt;

use anyhow::{Context, Result, ensure};
use test_support::Host;

use crate::compare;
use crate::folder::{Folder, HANG};
use crate::programs::{self, Source};
use crate::recipe::{self, Recipe};
use crate::tally::Tally;

/// Some of csmith's programs never end. One that needs more seconds than this is left out.
const PATIENCE: u32 = 1;
const SIGKILL: i32 = 9;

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
        Generator::Kernels => run(&folder, &programs::kernels(&folder, seed)?, recipe, HANG),
        Generator::Pl0 => run(&folder, &programs::pl0(&folder, seed)?, recipe, HANG),
        Generator::Csmith => run(&folder, &programs::csmith(&folder, seed)?, recipe, PATIENCE),
        Generator::Stress => stress(&folder, recipe.host, seed),
    };
    outcome.with_context(|| format!("{generator:?} {seed}, kept in {}", folder.keep().display()))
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
    let file = programs::stress(folder, host, seed)?;
    let ir = recipe::rebalance(host, folder, file, "plugin.yaml")?;
    folder.write("plugin.ll", &ir)?;
    is_settled(folder, host, "plugin.ll")?;
    count(folder, "plugin.yaml", &ir)
}

fn is_settled(folder: &Folder, host: &Host, file: &str) -> Result<()> {
    let again = recipe::rebalance(host, folder, file, "again.yaml")?;
    compare::code(&folder.read(file)?, &again).context("a second run changes the code")
}

/// What the pass did, by its remarks in `file`.
fn count(folder: &Folder, file: &str, ir: &str) -> Result<Tally> {
    let remarks = folder.read(file)?;
    ensure!(!remarks.contains("failed its check"), "the checker rejected a plan: see {file}");
    Ok(Tally::of(&remarks, ir))
}
