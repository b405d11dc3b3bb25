//! The `espalier` program, run as its users run it.

mod arithmetic;
mod errors;
mod files;
mod fuzz;
mod generate;
mod languages;
mod limits;
mod passes;
mod samples;
mod show;

use std::io::{Seek, Write};
use std::process::Command;

use test_support::{Host, assert_has, root};

const DRIVER: &str = env!("CARGO_BIN_EXE_espalier");

/// The driver, in the checkout, with arguments that hold no spaces.
fn espalier(arguments: &str) -> Command {
    let mut command = test_support::command(DRIVER);
    command.current_dir(root()).args(arguments.split_whitespace());
    command
}

/// Setting up a command and judging what it does.
trait Check {
    fn given(&mut self, input: impl AsRef<[u8]>) -> &mut Self;
    fn passes(&mut self, pipeline: &str) -> &mut Self;
    /// Its standard output; it must succeed.
    fn prints(&mut self) -> String;
    /// Its standard error; it must exit with 1 and print nothing else.
    fn fails(&mut self) -> String;
    /// Its exit code, standard output and standard error.
    fn outcome(&mut self) -> (i32, String, String);
}

impl Check for Command {
    fn given(&mut self, input: impl AsRef<[u8]>) -> &mut Self {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
        self.stdin(file)
    }

    fn passes(&mut self, pipeline: &str) -> &mut Self {
        self.args(["--passes", pipeline, "--plugin"]).arg(Host::default_host().plugin())
    }

    fn prints(&mut self) -> String {
        test_support::run(self).stdout
    }

    fn fails(&mut self) -> String {
        let (code, stdout, stderr) = self.outcome();
        assert_eq!((code, stdout.as_str()), (1, ""), "{self:?}\n{stderr}");
        stderr
    }

    fn outcome(&mut self) -> (i32, String, String) {
        let output = self.output().unwrap();
        let code = output.status.code().unwrap_or_else(|| panic!("{self:?}: {}", output.status));
        (code, String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }
}

fn mlir_opt() -> Command {
    Host::default_host().tool("mlir-opt")
}
