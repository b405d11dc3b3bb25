//! Prints the results as Markdown.

use test_support::bench::{Table, figure, geometric_mean};
use test_support::kernels::Kernel;

use crate::entrants::Lap;

/// The classes that must only not slow down.
const NOT_RACED: [&str; 2] = ["failed", "keep"];

/// How one kernel did.
pub struct Standing<'a> {
    pub kernel: &'a Kernel,
    pub long: Lap,
    pub short: Lap,
}

/// A table of kernels, then one of means, for each set.
pub fn standings(standings: &[Standing]) {
    for set in standings.chunk_by(|a, b| a.kernel.set() == b.kernel.set()) {
        let headings = ["ns a call", "plugin", "clang", "GCC", "vs clang", "vs best", "short"];
        let table = Table::start(&headings, set.iter().map(|row| row.kernel.name.as_str()));
        for Standing { kernel, long, short } in set {
            let times = [long.plugin, long.clang, long.gcc].map(figure);
            let ratios = [long.over_clang, long.over_best, short.over_clang].map(ratio);
            table.row(&kernel.name, &[times, ratios].concat());
        }
        if set.len() > 1 {
            means(set);
        }
    }
}

fn means(set: &[Standing]) {
    let headings = ["geometric mean", "kernels", "vs clang", "vs best", "short", "worst"];
    let table = Table::start(&headings, []);
    let print = |name: &str, rows: Vec<&Standing>| {
        let mean = |of: fn(&Standing) -> f64| geometric_mean(rows.iter().map(|row| of(row)));
        let figures = [
            mean(|row| row.long.over_clang),
            mean(|row| row.long.over_best),
            mean(|row| row.short.over_clang),
            rows.iter().map(|row| row.long.over_clang).fold(f64::INFINITY, f64::min),
        ];
        let mut cells = vec![rows.len().to_string()];
        cells.extend(figures.map(ratio));
        table.row(name, &cells);
    };

    for class in set.chunk_by(|a, b| a.kernel.class() == b.kernel.class()) {
        print(class[0].kernel.class(), class.iter().collect());
    }
    let raced: Vec<_> = set.iter().filter(|row| !NOT_RACED.contains(&row.kernel.class())).collect();
    if (1..set.len()).contains(&raced.len()) {
        print("all that can gain", raced);
    }
    print("all", set.iter().collect());
}

pub fn sweep(kernel: &Kernel, laps: &[Lap]) {
    println!("\n`{}`, ns a call:", kernel.name);
    let table = Table::start(&["elements", "plugin", "clang", "GCC", "vs clang", "vs best"], []);
    for lap in laps {
        let times = [lap.plugin, lap.clang, lap.gcc].map(figure);
        let ratios = [lap.over_clang, lap.over_best].map(ratio);
        table.row(&lap.n.to_string(), &[&times[..], &ratios].concat());
    }
}

pub fn ratio(value: f64) -> String {
    format!("{value:.2}")
}
