//! Checks what the plugin does to the program for a seed.

use std::os::unix::process::ExitStatusExt;

use anyhow::{Context, Result, bail, ensure};
use test_support::Host;

use crate::build::{self, Build};
use crate::folder::{Folder, HANG, SIGKILL};
use crate::programs::{self, Source};
use crate::recipe::Recipe;
use crate::tally::{Counts, Tally};
use crate::target::{LIKE_THIS_MACHINE, TARGETS};
use crate::{compare, needs, results};

/// Some of csmith's programs never end. One that needs more seconds than this is left out.
const PATIENCE: u32 = 1;

#[derive(Clone, Copy, Debug)]
pub enum Generator {
    Kernels,
    /// Kernels that are all nests, for the targets on which those are overlapped.
    Nests,
    Pl0,
    Csmith,
    Stress,
}

impl Generator {
    pub fn recipe(self, seed: u64) -> Recipe {
        let recipe = Recipe::of(seed, LIKE_THIS_MACHINE);
        match self {
            Self::Kernels => Recipe::of(seed, &TARGETS),
            // The driver writes the default host's IR, and has no debug info.
            Self::Pl0 => Recipe { host: Host::default_host(), has_debug_info: false, ..recipe },
            Self::Nests | Self::Csmith | Self::Stress => recipe,
        }
    }
}

/// Checks one program. The error names the folder that it is kept in.
pub fn check(generator: Generator, seed: u64) -> Result<Tally> {
    let folder = Folder::new(&format!("{generator:?}-{seed}").to_lowercase())?;
    let recipe = generator.recipe(seed);
    let of_mix = |mix| kernels(&folder, &programs::kernels(&folder, recipe, seed, mix)?, recipe);
    let outcome = match generator {
        Generator::Kernels => of_mix(programs::KERNELS),
        Generator::Nests => of_mix(programs::NESTS),
        Generator::Pl0 => whole(&folder, &programs::pl0(&folder, seed)?, recipe, HANG),
        Generator::Csmith => whole(&folder, &programs::csmith(&folder, seed)?, recipe, PATIENCE),
        Generator::Stress => stress(&folder, recipe.host, seed),
    };
    outcome.with_context(|| format!("{generator:?} {seed}, kept in {}", folder.keep().display()))
}

/// The error has a line for each kernel that is wrong.
fn kernels(folder: &Folder, source: &Source, recipe: Recipe) -> Result<Tally> {
    let judge = || {
        let build = Build::new(folder, source, recipe)?;
        let remarks = folder.read(&recipe.file("yaml"))?;
        let (mut tally, mut findings) = (Tally::default(), needs::changes(&build)?);
        if recipe.target.can_run() {
            let results = results::judge(&build)?;
            findings.extend(results.wrong.iter().map(|(name, what)| format!("{name}: {what}")));
            tally.ran = Counts::of(results.right.iter().map(String::as_str), &remarks);
            tally.judged_calls = results.judged_calls;
            tally.unjudged_calls = results.unjudged_calls;
            results.excused.into_values().for_each(|it| *tally.excused.entry(it).or_default() += 1);
        } else {
            tally.compiled =
                Counts::of(names(&build.ir).filter(|it| it.starts_with('f')), &remarks);
        }
        findings.extend(check_compilation(&build).err().map(|error| format!("{error:#}")));
        ensure!(findings.is_empty(), "\n  {}", findings.join("\n  "));
        Ok(tally)
    };
    judge().with_context(|| format!("{recipe}, {}", source.float_flags))
}

/// Checks a program that is judged by all that it prints.
fn whole(folder: &Folder, source: &Source, recipe: Recipe, seconds: u32) -> Result<Tally> {
    let reference = folder.attempt(&build::reference(folder, source)?.command(), seconds)?;
    if seconds == PATIENCE && reference.status.signal() == Some(SIGKILL) {
        return Ok(Tally { endless: 1, ..Tally::default() });
    }
    ensure!(reference.status.success(), "unoptimised, it ends with {}", reference.status);
    let expected = String::from_utf8(reference.stdout)?;
    folder.write("expected", &expected)?;
    let judge = || {
        let build = Build::new(folder, source, recipe)?;
        let output = folder.attempt(&build.link()?.command(), HANG)?;
        ensure!(output.status.success(), "it ends with {}", output.status);
        compare::outputs(&expected, &String::from_utf8_lossy(&output.stdout))?;
        check_compilation(&build)?;
        let ran = Counts::of(names(&build.ir), &folder.read(&recipe.file("yaml"))?);
        Ok(Tally { ran, ..Tally::default() })
    };
    judge().context(recipe.to_string())
}

fn stress(folder: &Folder, host: &Host, seed: u64) -> Result<Tally> {
    let file = programs::stress(folder, host, seed)?;
    let ir = folder.run(build::rebalancing(host, file, "plugin.yaml").arg("-S"))?;
    folder.write("plugin.ll", &ir)?;
    is_settled(folder, host, "plugin.ll", &ir)?;
    let remarks = folder.read("plugin.yaml")?;
    plans_passed(&remarks)?;
    Ok(Tally { compiled: Counts::of(names(&ir), &remarks), ..Tally::default() })
}

/// Checks what must hold of any compilation, whether or not its program runs.
fn check_compilation(&Build { folder, source, recipe, ref ir, .. }: &Build) -> Result<()> {
    plans_passed(&folder.read(&recipe.file("yaml"))?)?;
    if recipe.has_debug_info {
        let without = build::optimize(folder, source, Recipe { has_debug_info: false, ..recipe })?;
        compare::code(&without, ir).context("-g changes the code")?;
    }
    if recipe.preparation.is_some() {
        is_settled(folder, recipe.host, &recipe.file("bc"), ir)?;
    }
    Ok(())
}

/// Checks that the pass leaves `file`, whose text is `ir`, as it is.
fn is_settled(folder: &Folder, host: &Host, file: &str, ir: &str) -> Result<()> {
    let again = folder.run(build::rebalancing(host, file, "again.yaml").arg("-S"))?;
    compare::code(ir, &again).context("a second run changes the code")
}

fn plans_passed(remarks: &str) -> Result<()> {
    let Some((before, after)) = remarks.split_once("failed its check") else { return Ok(()) };
    let function = before.rsplit("Function:").next().and_then(|it| it.split_whitespace().next());
    let reason = after.split('\'').next().unwrap_or_default();
    bail!("{}: a plan failed its check{reason}", function.unwrap_or_default())
}

fn names(ir: &str) -> impl Iterator<Item = &str> {
    build::functions(ir).map(|(name, _)| name)
}
