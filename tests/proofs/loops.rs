//! Blocked loops, on unknown data, at trip counts around the shortest that reaches the blocks.

use crate::prove::{self, Pair};

const LOOPS: &str = include_str!("loops.ll");
/// Where the arrays are, when they are apart.
const INPUT: u64 = 0x10000;
const OUTPUT: u64 = 0x20000;
/// The trip counts that are tried in search of the blocks, and how many more follow.
const TRIPS: [u64; 11] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 288, 512];
const BEYOND: [u64; 2] = [1, 7];

fn prove_at(pair: &Pair, trips: u64, output: u64) -> bool {
    let known = [("%n", trips), ("%in", INPUT), ("%out", output)];
    let verdict = prove::refines(pair, &known);
    let blocks = verdict.unwrap_or_else(|it| panic!("{}: {it} at {known:?}", pair.name));
    blocks.contains("%blocked.join")
}

fn prove_all(attributes: &str) {
    let module = LOOPS.replace("nounwind", attributes);
    for pair in prove::rebalanced(&module) {
        let trips = TRIPS.into_iter().find(|&trips| prove_at(&pair, trips, OUTPUT));
        let trips = trips.unwrap_or_else(|| panic!("{} never reaches a block", pair.name));
        for more in BEYOND {
            assert!(prove_at(&pair, trips + more, OUTPUT));
        }
        if pair.old.parameters.iter().any(|it| it.words[0] == "%out") {
            let reached =
                [-4, 0, 4].map(|it| prove_at(&pair, trips, INPUT.wrapping_add_signed(it)));
            assert!(reached.contains(&true), "{}: no overlap is allowed", pair.name);
        }
    }
}

#[test]
fn with_narrow_vectors() {
    prove_all(r#""target-cpu"="x86-64""#);
}

#[test]
fn with_wide_vectors() {
    prove_all(r#""target-cpu"="x86-64-v3""#);
}
