//! What a function needs from outside itself, which the plugin must not change.
//!
//! A new call of a library breaks the link of a program that has none, and a vector in an operating
//! system's kernel overwrites a user's registers. Each function is compared alone, as if it were
//! the only one in its object.

use std::collections::BTreeSet;

use anyhow::Result;
use test_support::Host;

use crate::build::{self, Build};

/// The function that `prelude.h` calls at the end of an exception handler.
const HANDLED: &str = "handled";
const VECTORS: &str = "vectors";

/// A function and a thing that it needs.
type Need = (String, String);

/// Describes each change.
pub fn changes(ours: &Build) -> Result<Vec<String>> {
    let after = of(ours)?;
    if after.is_empty() {
        return Ok(Vec::new());
    }
    let before = of(ours.plain()?)?;
    let gained =
        after.difference(&before).map(|(name, need)| format!("{name}: it now needs {need}"));
    let lost = before.difference(&after).filter(|(_, need)| need == HANDLED);
    Ok(gained
        .chain(lost.map(|(name, _)| format!("{name}: it no longer calls {HANDLED}")))
        .collect())
}

fn of(build: &Build) -> Result<BTreeSet<Need>> {
    let read = |tool, options: &[&str]| {
        build.folder.run(Host::default_host().tool(tool).args(options).arg(build.recipe.file("o")))
    };
    let undefined = read("llvm-nm", &["--undefined-only", "--just-symbol-name"])?;
    let mut needs = BTreeSet::new();
    if !undefined.is_empty() {
        let code = read("llvm-objdump", &["--disassemble", "--reloc", "--no-show-raw-insn"])?;
        needs = references(&code, &undefined.lines().collect());
    }
    if build.recipe.target.forbids_vectors() {
        let with_vectors = build::functions(&build.ir).filter(|(_, text)| text.contains(" <"));
        // A helper may have the vectors that its caller's source has.
        let callers = with_vectors.filter_map(|(name, _)| name.split('.').next());
        needs.extend(callers.map(|name| (name.to_owned(), VECTORS.to_owned())));
    }
    Ok(needs)
}

/// Which functions of a disassembly refer to which of the `symbols`.
fn references(code: &str, symbols: &BTreeSet<&str>) -> BTreeSet<Need> {
    let (mut function, mut found) = ("", BTreeSet::new());
    for line in code.lines() {
        let label = line.strip_suffix(">:").and_then(|it| it.split_once('<')).map(|it| it.1);
        // Any other label is a part of the last function, such as its handler.
        function = label.filter(|it| it.starts_with(char::is_alphabetic)).unwrap_or(function);
        if let [_, kind, target] = line.split_whitespace().collect::<Vec<_>>()[..]
            && (kind.starts_with("R_") || kind.starts_with("IMAGE_REL_"))
            && let Some(symbol) = target.split(['+', '-']).next().filter(|it| symbols.contains(it))
        {
            found.insert((function.to_owned(), symbol.to_owned()));
        }
    }
    found
}

#[test]
fn a_reference_belongs_to_its_function() {
    let code = "00 <f0>:\n  04: R_X86_64_PLT32 memset-0x4\n  08: R_X86_64_PC32 table-0x4\n\
                10 <f1>:\n14 <.LBB1_2>:\n  18: R_RISCV_CALL_PLT __mulsi3\n\
                20 <?dtor$1@?0?f1@4HA>:\n  24: IMAGE_REL_AMD64_REL32 handled\n";
    let found = references(code, &["memset", "__mulsi3", "handled"].into());
    let expected = [("f0", "memset"), ("f1", "__mulsi3"), ("f1", "handled")];
    assert_eq!(found, expected.map(|(name, need)| (name.to_owned(), need.to_owned())).into());
}
