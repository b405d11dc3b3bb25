//! When two outputs, or two pieces of IR, count as the same.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

/// The first difference under each heading, which is a line that starts with `f`. An expected word
/// `VALUE~TOLERANCE` matches any value that near, or any at all if it overflowed.
pub fn outputs(expected: &str, actual: &str) -> BTreeMap<String, String> {
    let mut differences = BTreeMap::new();
    let mut heading = "output";
    let mut actual = actual.lines();
    for (number, expected) in (1..).zip(expected.lines().map(Some).chain([None])) {
        let found = actual.next();
        heading = expected.filter(|line| line.starts_with('f')).unwrap_or(heading);
        let [ours, theirs] =
            [expected, found].map(|it| Vec::from_iter(it.unwrap_or("").split(' ')));
        if ours.len() != theirs.len() || !ours.iter().zip(theirs).all(|(a, b)| is_near(a, b)) {
            let difference = || format!("line {number}: expected {expected:?}, found {found:?}");
            differences.entry(heading.to_owned()).or_insert_with(difference);
        }
        if found.is_none() {
            break;
        }
    }
    differences
}

fn is_near(expected: &str, actual: &str) -> bool {
    let read = |word: &str| {
        let (value, tolerance) = word.split_once('~')?;
        value.parse::<f64>().ok().zip(tolerance.parse::<f64>().ok())
    };
    let values = read(expected).zip(read(actual));
    let is_within = |((a, tolerance), (b, _)): ((f64, f64), (f64, f64))| {
        !tolerance.is_finite() || (a - b).abs() <= tolerance
    };
    expected == actual || values.is_some_and(is_within)
}

/// Compares the instructions of two modules, apart from their debug info and metadata.
pub fn code(before: &str, after: &str) -> Result<()> {
    let [before, after] = [before, after].map(instructions);
    let difference = before.iter().zip(&after).find(|(before, after)| before != after);
    if let Some(((function, before), (_, after))) = difference {
        bail!("in {function}, `{before}` became `{after}`");
    }
    ensure!(before.len() == after.len(), "the number of instructions differs");
    Ok(())
}

/// Each instruction, after the name of its function.
fn instructions(module: &str) -> Vec<(&str, &str)> {
    let mut function = "";
    let mut found = Vec::new();
    for line in module.lines() {
        if line.starts_with("define") {
            function = line.split(['@', '(']).find(|it| !it.contains(' ')).unwrap_or(line);
        } else if line.starts_with("  ") && !line.contains("#dbg_") && !line.contains("@llvm.dbg.")
        {
            let end = [", !", " #"].into_iter().filter_map(|it| line.find(it)).min();
            // LLVM's parser loses the flags of a phi that has metadata.
            let start = line.find('[').filter(|_| line.contains(" = phi "));
            found.push((function, line[start.unwrap_or(0)..end.unwrap_or(line.len())].trim()));
        }
    }
    found
}

#[test]
fn differences_are_noticed() {
    assert!(outputs("f0\n7 1.0~0.1", "f0\n7 1.05~0.1").is_empty());
    for wrong in
        ["f0\n8 1.0~0.1", "f0\n7 1.2~9", "f0\n7 nan~0.1", "f0\n7", "f0", "f0\n7 1.0~0.1\n7"]
    {
        assert!(outputs("f0\n7 1.0~0.1", wrong).contains_key("f0"), "{wrong}");
    }
    assert!(code("  ret i8 1", "    #dbg_value(i8 1)\n  ret i8 1, !dbg !3").is_ok());
    assert!(code("  ret i8 1", "  ret i8 2").is_err());
    assert!(code("  ret i8 1", "").is_err());
}
