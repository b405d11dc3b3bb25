//! Espalier as its users meet it: installed, and loaded by compilers, linkers and build systems.
//! What one file can show under every host is in `tests/filetests/hosts`.

mod build_systems;
mod fresh;
mod install;
mod lto;
mod readme;
mod rust;
mod wrong_host;

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use test_support::{Host, assert_has, root, run};

/// A prefix that `scripts/install` has filled, for every host.
struct Installed {
    prefix: PathBuf,
    scratch: TempDir,
}

impl Installed {
    fn under(name: &str) -> Self {
        let scratch = TempDir::new().unwrap();
        let mut install = Command::new(root().join("scripts/install"));
        for host in Host::all() {
            install.args(["--llvm", &host.major.to_string()]);
        }
        run(install.current_dir(scratch.path()).args(["--prefix", name]));
        Self { prefix: scratch.path().join(name), scratch }
    }

    fn flags(&self) -> Command {
        let mut espalier = Command::new(self.prefix.join("bin/espalier"));
        espalier.arg("flags");
        espalier
    }
}

/// The hosts' sample program: `hash.h` gains, and `check.h` tests it.
fn sample(name: &str) -> PathBuf {
    root().join("tests/filetests/hosts").join(name)
}

/// The standard error of a command that must exit with 1.
fn failure(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(1), "{command:?}\n{stderr}");
    stderr
}

/// Runs a build, which must block the sample's loop, and then the program that it made.
#[track_caller]
fn assert_gains(build: &mut Command, program: &Path) {
    let printed = run(build.env("RUST_LOG", "info"));
    assert_has(&(printed.stdout + &printed.stderr), "hash: blocked loop");
    run(&mut Command::new(program));
}
