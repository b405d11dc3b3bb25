//! The runner's tolerance tells magnified rounding from a fault.

use std::collections::BTreeMap;

use crate::folder::Folder;
use crate::recipe::Recipe;
use crate::{compare, programs};

/// How `feedback.c` differs from itself once `variant` is defined.
fn differences(variant: &str) -> BTreeMap<String, String> {
    let folder = Folder::new("tolerance").unwrap();
    folder.write("case.c", include_str!("kernels/feedback.c")).unwrap();
    let [expected, actual] = [None, Some(format!("-D{variant}"))].map(|flag| {
        let mut source = programs::with_runner();
        source.flags.extend(flag);
        folder.run(&mut Recipe::reference().link(&folder, &source, source.file).unwrap()).unwrap()
    });
    assert!(expected != actual, "{variant} changes nothing");
    compare::outputs(&expected, &actual)
}

#[test]
fn magnified_rounding_is_allowed() {
    assert_eq!(differences("REGROUPED"), BTreeMap::new());
}

#[test]
fn a_stale_load_is_caught() {
    let differences = differences("STALE");
    for linear in 0..100 {
        assert!(differences.contains_key(&format!("f{linear}")), "f{linear} does not show it");
    }
}
