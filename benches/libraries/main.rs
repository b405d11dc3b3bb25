//! `cargo bench --bench libraries`: times unmodified C libraries with and without the plugin.
//! `corpus.toml` lists the rows, and `docs/benchmarks.md` describes the method.

mod compiler;
mod contest;
mod corpus;
mod cost;
mod input;

use anyhow::{Context, Result};
use clap::Parser;
use rayon::prelude::*;
use test_support::bench::{Options, Table, figure};

use compiler::Compilers;
use contest::Contest;
use corpus::{Corpus, Kind, Row, drivers, units};

/// Times unmodified C libraries with and without the plugin, and checks their output.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench libraries --")]
struct Arguments {
    #[command(flatten)]
    options: Options,
    /// The optimisation level of every build
    #[arg(short = 'O', default_value = "2", value_parser = ["1", "2", "3", "s"])]
    level: String,
    /// Compile everything afresh, and also report compile time and code size
    #[arg(long)]
    cost: bool,
    /// Build and compare outputs, but time no row
    #[arg(long)]
    check: bool,
    /// Only compile the drivers, with warnings as errors
    #[arg(long)]
    lint: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let options = &arguments.options;
    println!("-O{}, {}", arguments.level, options.describe());
    let corpus = Corpus::load()?;
    let rows = options.select(corpus.rows()?, |row| &row.name)?;
    let compilers = Compilers::new(options, &arguments.level)?;

    if arguments.lint {
        let ours = units(&rows).into_iter().filter(|unit| unit.source.starts_with(drivers()));
        ours.for_each(|unit| compilers.clang.lint(unit));
        return Ok(());
    }
    if arguments.cost {
        cost::report(&rows, &compilers)?;
    }
    compile(&rows, &compilers)?;
    let contests: Vec<_> = rows
        .par_iter()
        .map(|row| Contest::new(row, &corpus, &compilers).with_context(|| row.name.clone()))
        .collect::<Result<_>>()?;

    if arguments.check {
        let changed = contests.iter().filter(|contest| contest.changed).count();
        println!("\nAll {} rows agree; the plugin changed {changed}.", contests.len());
        return Ok(());
    }
    contests.chunk_by(|a, b| a.row.kind == b.row.kind).try_for_each(report)
}

fn compile(rows: &[Row], compilers: &Compilers) -> Result<()> {
    let routines = rows.iter().filter(|row| row.kind == Kind::Routine);
    let by_clang = units(rows).into_iter();
    by_clang
        .flat_map(|unit| [(unit, &compilers.plugin), (unit, &compilers.clang)])
        .chain(units(routines).into_iter().map(|unit| (unit, &compilers.gcc)))
        .par_bridge()
        .try_for_each(|(unit, compiler)| compiler.update(unit))
}

/// Times rows of one kind, and prints their table.
fn report(contests: &[Contest]) -> Result<()> {
    let kind = contests[0].row.kind;
    let headings: &[&str] = match kind {
        Kind::Routine => &[
            "routine, ns an item",
            "changed",
            "plugin",
            "clang",
            "speed-up",
            "noise",
            "GCC",
            "vs GCC",
        ],
        Kind::Program => &["program, ms", "changed", "plugin", "clang", "speed-up", "noise"],
    };
    let table = Table::start(headings, contests.iter().map(|contest| contest.row.name.as_str()));
    for contest in contests {
        let unit = match kind {
            Kind::Routine => contest.row.workload.count as f64,
            Kind::Program => 1e6,
        };
        let times = contest.time()?;
        let (clang, plugin) = (&times[0], &times[1]);
        let speedup = plugin.speedup_over(clang);
        let mut cells = vec![
            if contest.changed { "yes" } else { "no" }.to_owned(),
            figure(plugin.median() / unit),
            figure(clang.median() / unit),
            format!("{:.3}", speedup.median),
            format!("±{:.1}%", speedup.noise * 100.0),
        ];
        if let Some(gcc) = times.get(2) {
            cells.push(figure(gcc.median() / unit));
            cells.push(format!("{:.2}", plugin.speedup_over(gcc).median));
        }
        table.row(&contest.row.name, &cells);
    }
    Ok(())
}
