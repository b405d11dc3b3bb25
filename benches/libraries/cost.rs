//! What the plugin costs in compile time and in code size.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rayon::prelude::*;
use test_support::bench::{Table, figure};
use test_support::{Host, run};

use crate::compiler::{Compiler, Compilers};
use crate::corpus::{Row, Unit, units};

#[derive(Clone, Copy, Default)]
struct Cost {
    seconds: f64,
    bytes: f64,
}

/// Compiles every file of `rows` afresh, with and without the plugin, and prints the totals.
pub fn report(rows: &[Row], compilers: &Compilers) -> Result<()> {
    let pair = [&compilers.plugin, &compilers.clang];
    // The two compiles of a file are neighbours in the queue, so they meet the same conditions.
    // A long one still varies by more than the plugin costs, so the best of three counts.
    let queue: Vec<_> = units(rows).into_iter().flat_map(|unit| [(unit, 0), (unit, 1)]).collect();
    let mut costs = vec![Cost { seconds: f64::INFINITY, bytes: 0.0 }; queue.len()];
    for _ in 0..3 {
        queue.iter().zip(&mut costs).par_bridge().try_for_each(|(&(unit, side), best)| {
            let cost = measure(unit, pair[side])?;
            *best = Cost { seconds: cost.seconds.min(best.seconds), ..cost };
            anyhow::Ok(())
        })?;
    }

    let mut libraries = BTreeMap::<&str, [Cost; 2]>::new();
    let mut total = [Cost::default(); 2];
    for ((unit, side), cost) in queue.into_iter().zip(costs) {
        for sums in [libraries.entry(&unit.library.name).or_default(), &mut total] {
            sums[side].seconds += cost.seconds;
            sums[side].bytes += cost.bytes;
        }
    }

    let headings = ["library", "plugin, s", "clang, s", "time", "plugin, B", "clang, B", "size"];
    let table = Table::start(&headings, libraries.keys().copied());
    let growth = |with: f64, without: f64| format!("{:+.2}%", (with / without - 1.0) * 100.0);
    for (name, [plugin, clang]) in libraries.into_iter().chain([("all", total)]) {
        let cells = [(plugin.seconds, clang.seconds), (plugin.bytes, clang.bytes)]
            .map(|(with, without)| [figure(with), figure(without), growth(with, without)]);
        table.row(name, cells.as_flattened());
    }
    Ok(())
}

fn measure(unit: Unit, compiler: &Compiler) -> Result<Cost> {
    let seconds = compiler.compile(unit)?.as_secs_f64();
    let object = compiler.object(unit);
    // The first column counts code and constants.
    let sizes = run(Host::default_host().tool("llvm-size").arg(object)).stdout;
    let text = sizes.lines().nth(1).and_then(|line| line.split_whitespace().next());
    Ok(Cost { seconds, bytes: text.context("llvm-size printed no sizes")?.parse()? })
}
