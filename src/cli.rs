//! The command line. Doc comments here are the text of `--help`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Parser, value_parser};

use crate::source::{Language, Source};
use crate::{flags, generate, show};

/// Compiles expressions, PL/0' and assignment lists to LLVM IR, for Espalier's passes to work on
#[derive(Parser)]
#[command(name = "espalier", version)]
pub enum Command {
    /// Print a program's verified IR
    Emit {
        #[command(flatten)]
        compile: Compile,
        /// Where to write it: bitcode if the name ends in .bc, else text
        #[arg(short, long, value_name = "FILE", default_value = "-")]
        output: PathBuf,
        /// Print assignments as MLIR instead
        #[arg(long, conflicts_with_all = ["passes", "plugin", "exit_code"])]
        mlir: bool,
    },
    /// Compile a program and run it
    Run {
        #[command(flatten)]
        native: Native,
        /// For assignments: the value of each input, in order of first use
        #[arg(allow_negative_numbers = true)]
        inputs: Vec<String>,
    },
    /// Compile a program to a native executable
    Build {
        #[command(flatten)]
        native: Native,
        /// Where to write it
        #[arg(short, long, value_name = "EXE")]
        output: PathBuf,
    },
    /// Print a program's syntax tree, with positions
    Ast {
        #[command(flatten)]
        input: Input,
    },
    /// Draw the schedules of IR, C or a program, before and after rebalancing
    Show {
        #[command(flatten)]
        options: show::Options,
    },
    /// Print the flags that load the plugin into a compiler or its linker
    Flags(flags::Options),
    /// Evaluate expressions, one a line
    Repl,
    /// Write a random PL/0' program, rich in chains and recurrences
    Generate {
        #[command(flatten)]
        options: generate::Options,
        /// Where to write it
        #[arg(short, long, value_name = "FILE", default_value = "-")]
        output: PathBuf,
    },
}

#[derive(Args)]
pub struct Input {
    /// The source file, or - for standard input
    pub file: PathBuf,
    /// The language [default: by extension; calc for standard input]
    #[arg(long)]
    pub lang: Option<Language>,
}

impl Input {
    pub fn read(&self) -> Result<Source> {
        Source::read(&self.file, self.lang)
    }
}

#[derive(Args)]
pub struct Compile {
    #[command(flatten)]
    pub input: Input,
    /// Return an expression's value from main instead of printing it
    #[arg(long)]
    pub exit_code: bool,
    /// Run this pipeline through opt, with the plugin loaded
    #[arg(long, value_name = "PIPELINE")]
    pub passes: Option<String>,
    /// The plugin [default: libpasses.so beside this program, or the installed one]
    #[arg(long, value_name = "PATH", requires = "passes")]
    pub plugin: Option<PathBuf>,
}

#[derive(Args)]
pub struct Native {
    #[command(flatten)]
    pub compile: Compile,
    /// The back end's optimisation level, 0 to 3; only 0 takes linear time
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u8).range(..=3))]
    pub codegen_level: u8,
}
