//! A machine with only Debian's base system, Rust and an old LLVM, until a command installs more.
//!
//! It is this machine with a `PATH` of its own, so it needs no root and shares the checkout's
//! builds. Headers, libraries and programs that are named by their full path are not hidden.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;
use test_support::{command, root, run};

const OLD_LLVM: &str = "llvm-14-dev";

pub struct FreshMachine(TempDir);

impl FreshMachine {
    pub fn new() -> Self {
        let machine = Self(TempDir::new().unwrap());
        let programs = machine.0.path().join("bin");
        fs::create_dir(&programs).unwrap();
        for name in ["cargo", "rustc"] {
            symlink(Path::new(env!("CARGO")).with_file_name(name), programs.join(name)).unwrap();
        }
        let all = run(Command::new("dpkg-query").args(["-Wf", "${Priority} ${Package}\n"])).stdout;
        let base = all.lines().filter_map(|line| line.strip_prefix("required "));
        let mut apt = Command::new(stand_ins().join("apt-get"));
        run(apt.env("FRESH", machine.0.path()).args(["install", OLD_LLVM]).args(base));
        machine
    }

    /// A folder that stands for `/usr/local`: its programs and libraries are found by name.
    pub fn prefix(&self) -> PathBuf {
        self.0.path().join("local")
    }

    /// A shell in the checkout, about to run `line`.
    pub fn shell(&self, line: &str) -> Command {
        let search = [stand_ins(), self.prefix().join("bin"), self.0.path().join("bin")];
        let mut shell = command("bash");
        shell.args(["-c", line]).current_dir(root()).env_remove("ESPALIER_TEST_LLVM");
        shell.env("FRESH", self.0.path()).env("PATH", env::join_paths(search).unwrap());
        shell.env("LD_LIBRARY_PATH", self.prefix().join("lib"));
        shell
    }
}

/// The folder of the scripts that take the place of apt, dpkg and sudo.
fn stand_ins() -> PathBuf {
    root().join("tests/toolchains/fresh")
}

#[test]
fn it_has_only_what_was_installed() {
    let machine = FreshMachine::new();
    let visible = || {
        let line =
            "type -P llvm-config-{14,19,22} clang-{14,22} c++ z3 | xargs basename -a | xargs";
        run(&mut machine.shell(line)).stdout
    };
    assert_eq!(visible(), "llvm-config-14\n");
    run(&mut machine.shell("scripts/setup build"));
    assert_eq!(visible(), "llvm-config-14 llvm-config-22 clang-22 c++\n");
}
