//! Overlapped nests, on unknown data, at sizes on both sides of those at which groups run.

use crate::prove::{self, Pair};

const NESTS: &str = include_str!("nests.ll");
/// Where the arrays are, when they are apart.
const INPUT: u64 = 0x10000;
const TAPS: u64 = 0x20000;
const OUTPUT: u64 = 0x30000;
/// The bytes of each of their elements.
const ELEMENT: i64 = 4;

#[derive(Clone, Copy)]
struct Size {
    lanes: i64,
    trips: i64,
}

const TINY: Size = Size { lanes: 3, trips: 4 };
/// These take a few long lanes, a vector that is not full, and more lanes than some groups have.
const LARGE: [Size; 3] =
    [Size { lanes: 3, trips: 130 }, Size { lanes: 9, trips: 75 }, Size { lanes: 37, trips: 35 }];

/// Returns whether a group ran.
fn prove_at(pair: &Pair, Size { lanes, trips }: Size, pitch: i64, output: u64) -> bool {
    let counts = [("%m", lanes), ("%n", trips), ("%pitch", pitch)].map(|it| (it.0, it.1 as u64));
    let known = [counts, [("%in", INPUT), ("%taps", TAPS), ("%out", output)]].concat();
    let verdict = prove::refines(pair, &known);
    let blocks = verdict.unwrap_or_else(|it| panic!("{}: {it} at {known:?}", pair.name));
    blocks.contains("%joint.lane")
}

fn prove_all(attributes: &str) {
    for pair in prove::rebalanced(&NESTS.replace("nounwind", attributes)) {
        let name = &pair.name;
        assert!(!prove_at(&pair, TINY, TINY.trips, OUTPUT), "{name}: a tiny nest gets a group");
        // Windows have no layout for a few lanes.
        let has_rows = pair.old.parameters.iter().any(|it| it.words[0] == "%pitch");
        for &size in &LARGE[usize::from(!has_rows)..] {
            let is_overlapped = prove_at(&pair, size, size.trips + 1, OUTPUT);
            assert!(is_overlapped, "{name}: no group runs with {} lanes", size.lanes);
        }

        // The output ends or starts within an element of the input's ends, or lies inside it.
        let size @ Size { lanes, trips } = LARGE[1];
        let length = if has_rows { lanes * trips } else { lanes + trips - 1 };
        let reached = [-lanes, 1 - lanes, 0, 1, trips, length - 1, length].map(|distance| {
            prove_at(&pair, size, trips, INPUT.wrapping_add_signed(ELEMENT * distance))
        });
        assert!(matches!(reached, [true, .., false, _, true]), "{name}: groups ran at {reached:?}");
        if has_rows {
            for pitch in [-trips, 0, 1] {
                assert!(prove_at(&pair, size, pitch, OUTPUT), "{name}: no group at pitch {pitch}");
            }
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
