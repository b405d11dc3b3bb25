//! Random programs must do the same with the plugin as without. `docs/correctness.md` says how to
//! run these for longer.

mod case;
mod compare;
mod folder;
mod kernels;
mod programs;
mod recipe;
mod tally;
mod tolerance;

use std::env;
use std::ops::Range;
use std::time::{Duration, Instant};

use case::Generator;
use tally::Tally;

#[test]
fn loops_over_arrays() {
    let tally = check(Generator::Kernels, 0..6);
    assert!(tally.with_trees >= 20 && tally.with_loops >= 60, "{tally}");
}

#[test]
fn the_drivers_programs() {
    let tally = check(Generator::Pl0, 0..3);
    assert!(tally.with_trees >= 20 && tally.with_loops >= 20, "{tally}");
}

#[test]
fn csmiths_programs() {
    let tally = check(Generator::Csmith, 0..8);
    assert!(tally.programs >= 4, "{tally}");
}

#[test]
fn llvm_stress() {
    let tally = check(Generator::Stress, 0..21);
    assert_eq!(tally.functions, 21, "{tally}");
}

/// Takes `GENERATORS` in turn, from `SEED` on, for `DURATION` seconds.
#[test]
#[ignore = "runs for as long as asked"]
fn soak() {
    let number = |name, default| env::var(name).map_or(default, |it| it.parse().expect(name));
    let deadline = Instant::now() + Duration::from_secs(number("DURATION", 600));
    let wanted = env::var("GENERATORS").unwrap_or("kernels,pl0,csmith,stress".to_owned());
    let named = |name| match name {
        "kernels" => Generator::Kernels,
        "pl0" => Generator::Pl0,
        "csmith" => Generator::Csmith,
        "stress" => Generator::Stress,
        _ => panic!("there is no generator '{name}'"),
    };
    let mut tallies: Vec<_> = wanted.split(',').map(|it| (named(it), Tally::default())).collect();
    let first = number("SEED", 1000);
    let (mut next, mut failures) = (first, 0);
    while next == first || Instant::now() < deadline {
        for (generator, tally) in &mut tallies {
            match case::check(*generator, next) {
                Ok(more) => tally.add(more),
                Err(error) => {
                    println!("{error:#}");
                    failures += 1;
                }
            }
        }
        next += 1;
    }
    for (generator, tally) in tallies {
        println!("{generator:?}, seeds {first}..{next}: {tally}");
    }
    assert_eq!(failures, 0);
}

fn check(generator: Generator, seeds: Range<u64>) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        tally.add(case::check(generator, seed).unwrap_or_else(|error| panic!("{error:#}")));
    }
    assert_eq!(tally.wrong_without_plugin, 0, "{tally}");
    tally
}
