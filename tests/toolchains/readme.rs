//! The README's commands work as they are typed.

use std::process::Command;
use std::{env, fs, iter};

use test_support::{root, run};

use crate::Installed;

#[test]
fn the_readmes_commands_run() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let lines = readme.lines().filter_map(|line| line.strip_prefix("    "));
    // One of these is running, and the other stands in for the prefix below.
    let is_covered =
        |line: &&str| line.starts_with("scripts/test") || line.starts_with("scripts/install");
    let script: Vec<_> = lines.filter(|line| !is_covered(line)).collect();

    let installed = Installed::under("prefix");
    let inherited = env::var_os("PATH").unwrap_or_default();
    let search = iter::once(installed.prefix.join("bin")).chain(env::split_paths(&inherited));
    let printed = run(Command::new("bash")
        .args(["-euo", "pipefail", "-c", &script.join("\n")])
        .current_dir(root())
        .env("PATH", env::join_paths(search).unwrap())
        .env("LD_LIBRARY_PATH", installed.prefix.join("lib")));

    assert!(printed.stdout.contains("tree_lpc8"), "the demo timed no kernel:\n{}", printed.stdout);
    assert_eq!(printed.stdout.matches("add i32 %c, %d").count(), 2, "{}", printed.stdout);
    assert!(printed.stderr.contains("blocked loop"), "{}", printed.stderr);
}
