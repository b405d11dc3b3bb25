//! Evaluates one expression a line. Each is compiled and run as `run` would, so the two cannot
//! disagree, and a division by zero ends only that line's process.

use std::io::{self, BufRead, IsTerminal, Read};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::codegen::{self, Options, Purpose};
use crate::source::{Language, MAX_BYTES, STANDARD_INPUT, Source};
use crate::syntax;
use crate::toolchain::{Executable, Format};

/// Carries on past bad lines. Unless a person is typing them, they make the exit code 1.
pub fn run() -> Result<ExitCode> {
    let mut input = io::stdin().lock();
    let interactive = input.is_terminal();
    let mut failed = false;
    for first_line in 1.. {
        if interactive {
            eprint!("> ");
        }
        let mut line = Vec::new();
        let read = input.by_ref().take(MAX_BYTES + 1).read_until(b'\n', &mut line);
        if read.context("cannot read standard input")? == 0 {
            break;
        }
        let source =
            Source { first_line, ..Source::decode(STANDARD_INPUT, Language::Calc, &line)? };
        if !syntax::is_blank(&source) {
            match evaluate(&source) {
                Err(error) if crate::is_broken_pipe(&error) => return Err(error),
                status => failed |= !matches!(status.inspect_err(crate::report), Ok(0)),
            }
        }
    }
    if interactive {
        eprintln!();
    }
    Ok(if failed && !interactive { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn evaluate(source: &Source) -> Result<u8> {
    let options = Options { purpose: Purpose::Execute, exit_code: false };
    let bitcode = codegen::translate(&syntax::parse(source)?, options, Format::Bitcode)?;
    Executable::build(&bitcode, 0)?.run(&[])
}
