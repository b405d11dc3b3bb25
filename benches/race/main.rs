//! `cargo bench --bench kernels`: races the plugin against clang and GCC on `benches/kernels`.
//! `docs/benchmarks.md` describes the method.

mod chart;
mod entrants;
mod model;
mod report;
mod short;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Parser;
use rayon::prelude::*;
use test_support::bench::Options;
use test_support::kernels::{Kernel, Target};

use entrants::{Entrants, Lap};
use report::Standing;

/// Long enough to hide the call, and short enough for the first-level cache.
const LONG: usize = 2048;
/// Where the set-up of a blocked loop shows.
const SHORT: usize = 7;

const SWEEP_LENGTHS: [usize; 19] = [
    1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000,
    300_000, 1_000_000,
];
const SWEEP_KERNELS: [&str; 6] = [
    "accum_squares_until",
    "recur_ema",
    "recur_fletcher",
    "recur_hash31",
    "recur_prefix_sum",
    "tree_lpc8",
];

/// Races the plugin against clang and GCC on small C kernels, and checks their results.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench kernels --")]
struct Arguments {
    #[command(flatten)]
    options: Options,
    /// Time from 1 to 1,000,000 elements: six kernels, unless a filter names others
    #[arg(long, group = "mode")]
    sweep: bool,
    /// Time runs of 1 to 64 elements, of fixed and of unpredictable lengths
    #[arg(long, group = "mode", conflicts_with = "chart")]
    short: bool,
    /// Compare the cost model's predictions with the measured speed-ups
    #[arg(long, group = "mode", conflicts_with = "chart")]
    model: bool,
    /// Build both of clang's entrants with link-time optimisation
    #[arg(long, value_parser = ["full", "thin"])]
    lto: Option<String>,
    /// Also draw the results
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let options = &arguments.options;
    let setting = options.describe();
    let target = Target::local(&options.march);
    let kernels = select(&arguments, &target)?;
    let lengths: &[usize] = if arguments.sweep { &SWEEP_LENGTHS } else { &[LONG, SHORT] };

    // Everything is built before anything is timed.
    let field: Vec<Entrants> = kernels
        .par_iter()
        .map(|kernel| Entrants::build(kernel, &target, options, arguments.lto.as_deref(), lengths))
        .collect::<Result<_>>()?;

    println!("{setting}");
    if arguments.short {
        short::report(&field);
    } else if arguments.model {
        model::report(&field, options, LONG);
    } else if arguments.sweep {
        let sweeps: Vec<_> = field.iter().map(sweep).collect();
        if let Some(path) = &arguments.chart {
            chart::sweeps(path, &setting, &sweeps)?;
        }
    } else {
        let standings: Vec<_> = field
            .iter()
            .map(|entrants| Standing {
                kernel: entrants.kernel,
                long: entrants.time(LONG),
                short: entrants.time(SHORT),
            })
            .collect();
        report::standings(&standings);
        if let Some(path) = &arguments.chart {
            chart::speedups(path, &setting, &standings)?;
        }
    }
    Ok(())
}

fn select(arguments: &Arguments, target: &Target) -> Result<Vec<Kernel>> {
    let options = &arguments.options;
    let mut kernels = options.select(Kernel::all(), |kernel| &kernel.name)?;
    if arguments.sweep && options.filters.is_empty() {
        kernels.retain(|kernel| SWEEP_KERNELS.contains(&kernel.name.as_str()));
    }
    for kernel in kernels.extract_if(.., |kernel| !target.supports(kernel)) {
        let needs = kernel.needs.unwrap_or_default();
        eprintln!("{} is left out: -march={} lacks {needs}", kernel.name, options.march);
    }
    if kernels.is_empty() {
        bail!("no kernel is left to run");
    }
    Ok(kernels)
}

fn sweep<'a>(entrants: &Entrants<'a>) -> (&'a Kernel, Vec<Lap>) {
    let laps = SWEEP_LENGTHS.map(|n| entrants.time(n));
    report::sweep(entrants.kernel, &laps);
    (entrants.kernel, laps.into())
}
