//! The runner's tolerance tells magnified rounding from a fault.

use std::collections::BTreeSet;

use crate::folder::Folder;
use crate::{build, calls, programs};

/// The kernels of `feedback.c` that differ from themselves once `variant` is defined.
fn differences(variant: &str) -> BTreeSet<usize> {
    let folder = Folder::new("tolerance").unwrap();
    folder.write("case.c", include_str!("feedback.c")).unwrap();
    let [expected, actual] = [None, Some(format!("-D{variant}"))].map(|flag| {
        let mut source = programs::with_runner();
        source.flags.extend(flag);
        calls::run(&folder, &build::reference(&folder, &source).unwrap()).unwrap()
    });
    assert!(expected.iter().chain(&actual).all(|call| call.crash.is_none()));
    let pairs = Vec::from_iter(expected.iter().zip(&actual).filter(|(it, _)| it.can_judge()));
    assert!(pairs.iter().any(|(expected, actual)| expected != actual), "{variant} changes nothing");
    let wrong = pairs.iter().filter(|(expected, actual)| expected.difference(actual).is_some());
    wrong.map(|(expected, _)| expected.kernel).collect()
}

#[test]
fn magnified_rounding_is_allowed() {
    assert_eq!(differences("REGROUPED"), BTreeSet::new());
}

#[test]
fn a_stale_load_is_caught() {
    let differences = differences("STALE");
    // A row shows it only if one of its calls happens to have the overlap that matters.
    let showing = differences.range(0..100).count();
    assert!(showing >= 95, "only {showing} of the linear loop's 100 rows show it");
}
