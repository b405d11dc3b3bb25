//! Random programs must do the same with the plugin as without. `docs/correctness.md` says how to
//! run these for longer.

mod build;
mod calls;
mod case;
mod compare;
mod folder;
mod kernels;
mod known_faults;
mod needs;
mod programs;
mod recipe;
mod results;
mod runner;
mod tally;
mod target;
mod tolerance;

use std::collections::BTreeSet;
use std::env;
use std::time::{Duration, Instant};

use case::Generator;
use tally::Tally;
use target::TARGETS;

/// The seeds after which the targets, and plain and other builds, repeat.
const PERIOD: u64 = 2 * TARGETS.len() as u64;

/// Few loops gain on the smaller targets, so one may take this many programs to change any.
const MOST_PROGRAMS: u64 = 6;

#[test]
fn kernels_with_plain_clang_for_each_target() {
    let (mut tally, mut covered) = (Tally::default(), BTreeSet::new());
    for first in (0..PERIOD).step_by(2) {
        let target = Generator::Kernels.recipe(first).target;
        for seed in (0..MOST_PROGRAMS).map(|turn| first + turn * PERIOD) {
            let more = check(Generator::Kernels, [seed]);
            let counts = if target.can_run() { more.ran } else { more.compiled };
            tally.add(more);
            if (if target.gets_blocks() { counts.with_loops } else { counts.with_trees }) > 0 {
                covered.insert(target.name);
                break;
            }
        }
    }
    assert_eq!(covered, TARGETS.map(|it| it.name).into(), "a target's loops never change");
    assert!(tally.ran.with_trees >= 40 && tally.ran.with_loops >= 40, "{tally}");
    assert!(tally.ran.with_nests >= 5, "{tally}");
    assert!(!tally.overlooks_too_much(), "{tally}");
}

#[test]
fn kernels_in_other_builds() {
    let tally = check(Generator::Kernels, (1..PERIOD - 2).step_by(2));
    assert!(tally.ran.with_trees >= 20 && tally.ran.with_loops >= 20, "{tally}");
    assert!(!tally.overlooks_too_much(), "{tally}");
}

#[test]
fn nests() {
    let tally = check(Generator::Nests, 0..7);
    assert!(tally.ran.with_nests >= 12, "{tally}");
    assert!(!tally.overlooks_too_much(), "{tally}");
}

#[test]
fn the_drivers_programs() {
    let tally = check(Generator::Pl0, 0..3);
    assert!(tally.ran.with_trees >= 20 && tally.ran.with_loops >= 20, "{tally}");
}

#[test]
fn csmiths_programs() {
    let tally = check(Generator::Csmith, 0..8);
    assert!(tally.ran.programs >= 4, "{tally}");
}

#[test]
fn llvm_stress() {
    let tally = check(Generator::Stress, 0..21);
    assert_eq!(tally.compiled.functions, 21, "{tally}");
}

/// Takes `GENERATORS` in turn, from `SEED` on, for `DURATION` seconds.
#[test]
#[ignore = "runs for as long as asked"]
fn soak() {
    let number = |name, default| env::var(name).map_or(default, |it| it.parse().expect(name));
    let deadline = Instant::now() + Duration::from_secs(number("DURATION", 600));
    let wanted = env::var("GENERATORS").unwrap_or("kernels,nests,pl0,csmith,stress".to_owned());
    let named = |name| match name {
        "kernels" => Generator::Kernels,
        "nests" => Generator::Nests,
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
    for (generator, tally) in &tallies {
        println!("{generator:?}, seeds {first}..{next}:\n{tally}");
    }
    assert_eq!(failures, 0);
    assert!(!tallies.iter().any(|(_, tally)| tally.overlooks_too_much()), "too much was excused");
}

fn check(generator: Generator, seeds: impl IntoIterator<Item = u64>) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        tally.add(case::check(generator, seed).unwrap_or_else(|error| panic!("{error:#}")));
    }
    tally
}
