//! `espalier`, the driver: turns three small languages into IR for the passes to work on.
//!
//! Data flows one way: `source` decodes, `syntax` parses and finds every error in a program,
//! `codegen` or `mlir` translates, `toolchain` hands the result to LLVM's programs, and `output`
//! saves it.

mod cli;
mod codegen;
mod flags;
mod generate;
mod mlir;
mod output;
mod plugin;
mod repl;
mod show;
mod source;
mod syntax;
mod toolchain;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::cli::{Command, Compile, Native};
use crate::codegen::Purpose;
use crate::output::Destination;
use crate::source::Report;
use crate::syntax::ast::Body;
use crate::toolchain::{Executable, Format};

fn main() -> ExitCode {
    dispatch(Command::parse()).unwrap_or_else(|error| {
        if is_broken_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        report(&error);
        ExitCode::FAILURE
    })
}

/// A reader that has seen enough, such as `head`, is no failure.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == ErrorKind::BrokenPipe)
}

fn report(error: &anyhow::Error) {
    match error.downcast_ref::<Report>() {
        Some(report) => eprintln!("{report}"),
        None => eprintln!("error: {error:#}"),
    }
}

fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Emit { compile, output, mlir } => {
            let destination = Destination::new(&output)?.sparing(&compile.input.file)?;
            let format = Format::of(&output);
            destination.write(&if mlir {
                emit_mlir(&compile, format)?
            } else {
                emit(&compile, format)?
            })?;
        }
        Command::Run { native, inputs } => {
            return Ok(build(&native, &inputs)?.run(&inputs)?.into());
        }
        Command::Build { native, output } => {
            let destination = Destination::new(&output)?.sparing(&native.compile.input.file)?;
            destination.executable().write(&build(&native, &[])?.bytes()?)?;
        }
        Command::Ast { input } => {
            let source = input.read()?;
            let tree = syntax::Tree(&syntax::parse(&source)?).to_string();
            Destination::standard_output().write(tree.as_bytes())?;
        }
        Command::Show { options } => show::run(&options)?,
        Command::Flags(options) => Destination::standard_output().write(&flags::line(&options)?)?,
        Command::Repl => return repl::run(),
        Command::Generate { options, output } => {
            Destination::new(&output)?.write(generate::program(&options).as_bytes())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn emit(compile: &Compile, format: Format) -> Result<Vec<u8>> {
    let source = compile.input.read()?;
    translate(&syntax::parse(&source)?, compile, Purpose::Emit, format)
}

fn emit_mlir(compile: &Compile, format: Format) -> Result<Vec<u8>> {
    ensure!(format == Format::Text, "--mlir writes text, but a name ending in .bc means bitcode");
    let source = compile.input.read()?;
    Ok(mlir::translate(&syntax::parse(&source)?)?.into_bytes())
}

fn build(native: &Native, inputs: &[String]) -> Result<Executable> {
    let source = native.compile.input.read()?;
    let program = syntax::parse(&source)?;
    let takes_inputs = matches!(program.body, Body::Assignments(_));
    ensure!(takes_inputs || inputs.is_empty(), "only assignments take inputs");
    let bitcode = translate(&program, &native.compile, Purpose::Execute, Format::Bitcode)?;
    Executable::build(&bitcode, native.codegen_level)
}

/// The program's IR, after the pipeline if there is one.
fn translate(
    program: &syntax::ast::Program,
    compile: &Compile,
    purpose: Purpose,
    format: Format,
) -> Result<Vec<u8>> {
    let options = codegen::Options { purpose, exit_code: compile.exit_code };
    let Some(pipeline) = &compile.passes else {
        return codegen::translate(program, options, format);
    };
    let plugin = plugin::find(compile.plugin.as_deref())?;
    let bitcode = codegen::translate(program, options, Format::Bitcode)?;
    toolchain::optimize(&bitcode, pipeline, &plugin, format)
}
