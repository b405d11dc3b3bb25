//! When two outputs, or two pieces of IR, count as the same.

use anyhow::{Result, bail, ensure};

/// Compares what two programs printed.
pub fn outputs(expected: &str, actual: &str) -> Result<()> {
    let mut pairs = (1..).zip(expected.lines().zip(actual.lines()));
    if let Some((number, (expected, found))) = pairs.find(|(_, (a, b))| a != b) {
        bail!("line {number} is `{found}`, not `{expected}`");
    }
    ensure!(expected == actual, "the number of lines differs");
    Ok(())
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
            let end = [", !", " #", "(metadata !"].into_iter().filter_map(|it| line.find(it)).min();
            found.push((function, line[..end.unwrap_or(line.len())].trim()));
        }
    }
    found
}

#[test]
fn differences_are_noticed() {
    assert!(outputs("7\n8", "7\n8").is_ok());
    for wrong in ["7\n9", "7", "7\n8\n9"] {
        assert!(outputs("7\n8", wrong).is_err(), "{wrong}");
    }
    assert!(code("  ret i8 1", "    #dbg_value(i8 1)\n  ret i8 1, !dbg !3").is_ok());
    assert!(code("  ret i8 1", "  ret i8 2").is_err());
    assert!(code("  ret i8 1", "").is_err());
}
