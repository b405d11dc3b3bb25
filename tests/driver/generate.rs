//! Random programs are repeatable, runnable, and leave an optimiser something to do.

use std::collections::BTreeSet;

use crate::{Check, espalier};

pub fn program(seed: u64, functions: usize) -> String {
    espalier(&format!("generate --seed {seed} --functions {functions}")).prints()
}

#[test]
fn the_seed_decides_the_program() {
    assert_eq!(program(1, 8), program(1, 8));
    let after_heading = |seed| program(seed, 8).split_once('\n').unwrap().1.to_owned();
    assert_ne!(after_heading(1), after_heading(2));
}

#[test]
fn each_round_writes_each_functions_result() {
    let printed = espalier("run --lang pl0 -").given(program(3, 100)).prints();
    assert_eq!(printed.lines().count(), 32 * 100);
    let results = |function| BTreeSet::from_iter(printed.lines().skip(function).step_by(100));
    let varied = (0..100).filter(|&function| results(function).len() > 16).count();
    assert!(varied >= 90, "only {varied} functions depend much on their inputs");
}

#[test]
fn trip_counts_cover_the_short_and_reach_the_hundreds() {
    let source = program(4, 1).replace("write f0(n, a, b, c, d)", "write n");
    let printed = espalier("run --lang pl0 -").given(source).prints();
    let counts = BTreeSet::from_iter(printed.lines().map(|line| line.parse::<u32>().unwrap()));
    assert!((0..16).all(|count| counts.contains(&count)), "{counts:?}");
    assert!((200..400).contains(counts.last().unwrap()), "{counts:?}");
}

#[test]
fn optimisation_cannot_fold_the_work_away() {
    let source = program(5, 40);
    let ir = espalier("emit --lang pl0 -").passes("default<O2>").given(&source).prints();
    let written = Vec::from_iter(ir.lines().filter(|line| line.contains("@espalier.number, i64")));
    // A few are constant on the path that skips a loop.
    let unknown = written.iter().filter(|line| line.contains("i64 %")).count();
    assert!(unknown >= 36, "{ir}");

    let loops = source.split("\n\n").filter(|f| f.starts_with("function f") && f.contains("while"));
    let kept = ir.split("\ndefine ").filter(|function| {
        let heading = function.lines().next().unwrap();
        heading.contains("@pl0.f") && !heading.contains("@pl0.from") && function.contains(" = phi ")
    });
    let (loops, kept) = (loops.count(), kept.count());
    assert!(loops >= 20 && kept * 4 >= loops * 3, "{kept} of {loops}");
}
