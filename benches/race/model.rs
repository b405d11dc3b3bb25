//! Sets the speed-up that the cost model predicts beside the one that is measured.

use test_support::bench::{Options, Table, geometric_mean};
use test_support::kernels::Kernel;
use test_support::run;

use crate::entrants::{Entrants, Lengths};
use crate::report::ratio;

pub fn report(field: &[Entrants], options: &Options, n: usize) {
    let headings = ["speed-up", "predicted", "measured", "ratio"];
    let table = Table::start(&headings, field.iter().map(|it| it.kernel.name.as_str()));
    let mut errors = Vec::new();
    // The model says nothing of a fast path that declines.
    for entrants in field.iter().filter(|it| it.kernel.class() != "failed") {
        let (predicted, measured) =
            (predict(entrants.kernel, options), entrants.over_clang(Lengths::Fixed, n));
        let expected = predicted.unwrap_or(1.0);
        table.row(&entrants.kernel.name, &[expected, measured, measured / expected].map(ratio));
        errors.extend(predicted.map(|it| (measured / it).max(it / measured)));
    }
    errors.sort_by(f64::total_cmp);
    if let Some(worst) = errors.last() {
        let (median, mean) = (errors[errors.len() / 2], geometric_mean(errors.iter().copied()));
        println!("\nOver the {} kernels that change, the two differ by a factor of", errors.len());
        println!(
            "{median:.2} at the median, {mean:.2} in the geometric mean, and {worst:.2} at worst."
        );
    }
}

/// The speed-up in the remark that the kernel declares, or else in its first about an iteration.
fn predict(kernel: &Kernel, options: &Options) -> Option<f64> {
    let mut clang = options.clang_with_plugin();
    clang.args(["-O3", "-Rpass=rebalance-adds", "-fno-caret-diagnostics", "-S", "-o", "-"]);
    let said = run(clang
        .arg(format!("-march={}", options.march))
        .args(&kernel.flags)
        .args(kernel.source_arguments()))
    .stderr;
    let mut remarks = Vec::from_iter(said.lines().filter(|line| line.contains(" cycles an ")));
    remarks.sort_by_key(|line| !kernel.remark.as_ref().is_some_and(|it| line.contains(it)));
    let (before, after) =
        remarks.first()?.split_once(" cycles")?.0.rsplit_once(": ")?.1.split_once(" -> ")?;
    Some(before.parse::<f64>().ok()? / after.parse::<f64>().ok()?)
}
