//! The README's commands work as they are typed, in their order, on a fresh machine.

use std::fs;

use test_support::{assert_has, root, run};

use crate::fresh::FreshMachine;

#[test]
fn the_readmes_commands_run() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let machine = FreshMachine::new();
    let (mut stdout, mut stderr) = (String::new(), String::new());
    for line in readme.lines().filter_map(|line| line.strip_prefix("    ")) {
        // That script is what runs this test, and it would install every tool for the later lines.
        if line.starts_with("scripts/test") {
            continue;
        }
        let line = line.replace("scripts/install", r#"scripts/install --prefix "$PREFIX""#);
        let printed = run(machine.shell(&line).env("PREFIX", machine.prefix()));
        stdout += &printed.stdout;
        stderr += &printed.stderr;
    }
    assert_has(&stdout, "tree_lpc8");
    assert_eq!(stdout.matches("add i32 %c, %d").count(), 2, "{stdout}");
    assert_has(&stderr, "blocked loop");
}
