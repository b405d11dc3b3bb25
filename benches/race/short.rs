//! What short runs pay for having a fast path.

use test_support::bench::{Table, geometric_mean};

use crate::entrants::{Entrants, Lengths};
use crate::report::ratio;

const SHORT: [usize; 12] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
/// Where fast paths begin to be called, and so to waste their guards if those fail.
const MIDDLING: [usize; 5] = [96, 128, 192, 256, 384];
/// The longest of the unpredictable lengths.
const VARIED: [usize; 3] = [16, 32, 64];

/// Prints the plugin's speed-ups over clang.
pub fn report(field: &[Entrants]) {
    let headings =
        ["vs clang", "mean", "worst", "at", "up to 16", "up to 32", "up to 64", "96 to 384"];
    let table = Table::start(&headings, field.iter().map(|it| it.kernel.name.as_str()));
    let mut all = Vec::new();
    for entrants in field {
        let time = |lengths, n| entrants.over_clang(lengths, n);
        let fixed = SHORT.map(|n| (time(Lengths::Fixed, n), n));
        let (worst, at) =
            fixed.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("it has lengths");
        let middling =
            MIDDLING.map(|n| time(Lengths::Fixed, n)).into_iter().fold(f64::INFINITY, f64::min);
        let [a, b, c] = VARIED.map(|n| time(Lengths::UpTo, n));
        let figures = [geometric_mean(fixed.map(|it| it.0)), worst, a, b, c, middling];
        table.row(&entrants.kernel.name, &cells(figures, at.to_string()));
        all.push(figures);
    }
    let column = |place: usize| all.iter().map(move |row| row[place]);
    table.row(
        "geometric mean",
        &cells(std::array::from_fn(|it| geometric_mean(column(it))), String::new()),
    );
    let least = |place| column(place).fold(f64::INFINITY, f64::min);
    table.row("worst", &cells(std::array::from_fn(least), String::new()));
}

fn cells(figures: [f64; 6], at: String) -> Vec<String> {
    let mut cells = Vec::from(figures.map(ratio));
    cells.insert(2, at);
    cells
}
