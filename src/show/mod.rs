//! `espalier show`: one page with each function's schedule before and after rebalancing.
//!
//! The plugin schedules and draws, Graphviz lays out, and `page` sets the pictures side by side.

mod page;
mod picture;

use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde::Deserialize;
use tempfile::TempDir;

use crate::cli::Input;
use crate::codegen::{self, Purpose};
use crate::output::Destination;
use crate::toolchain::{self, Format};
use crate::{plugin, syntax};
use page::{Comparison, Side};
use picture::Picture;

/// Graphviz routes each line through each row, which can take minutes beyond this many operations
/// times cycles.
const LARGEST_PICTURE: u64 = 6_000;
/// Puts C's variables in registers, but regroups and unrolls nothing.
const TIDY_C: &str = "function(sroa,early-cse,simplifycfg,loop(loop-rotate),simplifycfg)";

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    input: Input,
    /// Where to write the page: HTML if the name ends in .html, else SVG [default: FILE's name
    /// with .svg, in this folder]
    #[arg(short, long, value_name = "PAGE")]
    output: Option<PathBuf>,
    /// The datapath, as in 'adders=2;multipliers=1'
    #[arg(long, value_name = "PARAMETERS", default_value = "", hide_default_value = true)]
    hardware: String,
    /// Show only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// The plugin [default: libpasses.so beside this program, or the installed one]
    #[arg(long, value_name = "PATH")]
    plugin: Option<PathBuf>,
    /// For C: more arguments for clang, such as -ffast-math
    #[arg(last = true)]
    clang_arguments: Vec<String>,
}

/// What the page needs of a line of `print<schedule><json>`.
#[derive(Deserialize)]
struct Block {
    function: String,
    cycles: u64,
    proved_shortest: bool,
    operations: Vec<serde::de::IgnoredAny>,
}

/// A function's blocks, and its file from `dot-dfg`.
struct Drawing {
    blocks: Vec<Block>,
    path: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let Options { input, hardware, .. } = options;
    // These would end the parameters and start another pass.
    if let Some(stray) = hardware.chars().find(|&it| "<>(),".contains(it)) {
        bail!("--hardware cannot hold '{stray}'; write it as in 'adders=2;multipliers=1'");
    }
    let name = input.file.file_name().filter(|_| input.file != Path::new("-"));
    let default = name.map_or("-".into(), |name| Path::new(name).with_extension("svg"));
    let output = options.output.clone().unwrap_or(default);
    let destination = Destination::new(&output)?.sparing(&input.file)?;

    let plugin = plugin::find(options.plugin.as_deref())?;
    let module = read(options, &plugin)?;
    let scratch = || TempDir::new().context("cannot make a temporary folder");
    let (old, new) = (scratch()?, scratch()?);
    let view = format!("function(dot-dfg<{hardware}>,print<schedule><json;{hardware}>)");
    let before = draw(&module, &view, &plugin, old.path())?;
    let pipeline = format!("rebalance-adds<datapath;{hardware}>,{view}");
    let after = draw(&module, &pipeline, &plugin, new.path())?;

    let mut comparisons = Vec::new();
    for (before, after) in before.iter().zip(&after) {
        let function =
            before.blocks.first().context("a function has no schedule")?.function.clone();
        if options.function.as_ref().is_none_or(|wanted| *wanted == function) {
            let sides = [before.lay_out()?, after.lay_out()?];
            eprintln!(
                "{}: {} -> {} cycles",
                function.escape_debug(),
                sides[0].cycles,
                sides[1].cycles
            );
            comparisons.push(Comparison { function, sides });
        }
    }
    let wanted =
        options.function.as_ref().map(|name| format!(" named '{name}'")).unwrap_or_default();
    ensure!(!comparisons.is_empty(), "{} defines no function{wanted}", input.file.display());

    let mut text = page::svg(&comparisons, hardware);
    if has_extension(&output, &["html", "htm"]) {
        text = page::html(&input.file.to_string_lossy(), &text);
    }
    destination.write(text.as_bytes())
}

fn has_extension(path: &Path, any: &[&str]) -> bool {
    path.extension().is_some_and(|it| any.iter().any(|wanted| it.eq_ignore_ascii_case(wanted)))
}

/// The input as IR, with its arithmetic in the shape that it was written in.
fn read(options: &Options, plugin: &Path) -> Result<Vec<u8>> {
    let Options { input, clang_arguments, .. } = options;
    let is_named = |extensions| input.lang.is_none() && has_extension(&input.file, extensions);
    ensure!(is_named(&["c"]) || clang_arguments.is_empty(), "only C takes arguments for clang");
    if is_named(&["ll", "bc"]) {
        return fs::read(&input.file)
            .with_context(|| format!("cannot read {}", input.file.display()));
    }
    if is_named(&["c"]) {
        let mut clang = toolchain::llvm_tool("clang");
        // At -O0 it would mark functions `optnone` and leave out what alias analysis needs.
        clang.args(["-O1", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names"]);
        clang.args(["-c", "-emit-llvm", "-o", "-"]).args(clang_arguments);
        let bitcode = toolchain::filter(clang.arg(path::absolute(&input.file)?), &[])?;
        return toolchain::optimize(&bitcode, TIDY_C, plugin, Format::Bitcode);
    }
    let source = input.read().context("show takes IR (.ll, .bc), C (.c) or a driver language")?;
    let options = codegen::Options { purpose: Purpose::Emit, exit_code: false };
    let bitcode = codegen::translate(&syntax::parse(&source)?, options, Format::Bitcode)?;
    toolchain::optimize(&bitcode, "mem2reg", plugin, Format::Bitcode)
}

/// Runs `pipeline` in `folder`. It ends with a file and then a report for each function.
fn draw(module: &[u8], pipeline: &str, plugin: &Path, folder: &Path) -> Result<Vec<Drawing>> {
    fs::write(folder.join("input"), module).context("cannot write a temporary file")?;
    let mut opt = toolchain::opt(pipeline, plugin);
    let output = opt.current_dir(folder).args(["-disable-output", "input"]).output();
    let output = output.context("cannot run opt")?;
    let mut drawings: Vec<Drawing> = Vec::new();
    for line in String::from_utf8_lossy(&output.stderr).lines() {
        let written = line.strip_prefix("Writing '").and_then(|it| it.strip_suffix("'..."));
        match (written, serde_json::from_str(line), drawings.last_mut()) {
            (Some(file), ..) => {
                drawings.push(Drawing { blocks: Vec::new(), path: folder.join(file) })
            }
            (None, Ok(block), Some(drawing)) => drawing.blocks.push(block),
            _ => eprintln!("{line}"),
        }
    }
    ensure!(output.status.success(), "opt failed ({})", output.status);
    Ok(drawings)
}

impl Drawing {
    fn lay_out(&self) -> Result<Side> {
        let area = |block: &Block| block.operations.len() as u64 * block.cycles.max(1);
        let picture = if self.blocks.iter().map(area).sum::<u64>() <= LARGEST_PICTURE {
            let mut dot = Command::new("dot");
            let svg = toolchain::filter(
                dot.args(["-Tsvg", "-Gbgcolor=transparent"]),
                &fs::read(&self.path)?,
            );
            let svg = svg.context("show needs Graphviz to lay out its pictures")?;
            Some(Picture::read(str::from_utf8(&svg)?)?)
        } else {
            None
        };
        Ok(Side {
            cycles: self.blocks.iter().map(|block| block.cycles).sum(),
            blocks: self.blocks.len(),
            is_proved: self.blocks.iter().all(|block| block.proved_shortest),
            picture,
        })
    }
}
