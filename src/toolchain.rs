//! Runs `opt`, `llc`, the system's linker, and the programs that they make.

use std::ffi::CStr;
use std::fs;
use std::io::{self, Seek, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use inkwell::targets::TargetMachine;
use tempfile::TempDir;

/// What makes this LLVM read and write `ptr`.
pub const OPAQUE_POINTERS: Option<&CStr> =
    if cfg!(feature = "llvm14") { Some(c"-opaque-pointers") } else { None };
const SIGSEGV: i32 = 11;
const SIGPIPE: i32 = 13;

/// How IR is spelt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Bitcode,
}

impl Format {
    pub fn of(path: &Path) -> Self {
        let is_bitcode = path.extension().is_some_and(|extension| extension == "bc");
        if is_bitcode { Self::Bitcode } else { Self::Text }
    }
}

/// `opt` with the plugin loaded, about to run `pipeline`.
pub fn opt(pipeline: &str, plugin: &Path) -> Command {
    let mut opt = ir_tool("opt");
    opt.arg("-load-pass-plugin").arg(plugin).arg(format!("-passes={pipeline}"));
    opt
}

/// Runs `pipeline` on a module.
pub fn optimize(bitcode: &[u8], pipeline: &str, plugin: &Path, format: Format) -> Result<Vec<u8>> {
    let mut opt = opt(pipeline, plugin);
    // Our IR names no target, and without one the passes would have no costs to go by.
    opt.arg("-mtriple").arg(&*TargetMachine::get_default_triple().as_str().to_string_lossy());
    opt.args((format == Format::Text).then_some("-S"));
    filter(&mut opt, bitcode)
}

/// A native program in a temporary folder.
pub struct Executable {
    path: PathBuf,
    folder: TempDir,
}

impl Executable {
    /// Level 0 selects instructions and allocates registers in one sweep each. The other levels
    /// build a graph of every block, and are far from linear on a long one.
    pub fn build(bitcode: &[u8], level: u8) -> Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let (object, path) = (folder.path().join("program.o"), folder.path().join("program"));
        let mut llc = ir_tool("llc");
        llc.args([&format!("-O{level}"), "-filetype=obj", "-relocation-model=pic", "-o"]);
        filter(llc.arg(&object), bitcode)?;
        filter(Command::new("cc").arg(&object).arg("-o").arg(&path), &[])?;
        Ok(Self { path, folder })
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        Ok(fs::read(&self.path)?)
    }

    /// Runs the program and returns its exit code.
    pub fn run(self, arguments: &[String]) -> Result<u8> {
        let child = Command::new(&self.path).args(arguments).spawn();
        // Now, so that interrupting a long run leaves nothing behind.
        drop(self.folder);
        let status = child.context("cannot start the compiled program")?.wait()?;
        match (status.code(), status.signal()) {
            (Some(code), _) => Ok(code as u8),
            (_, Some(SIGPIPE)) => Err(io::Error::from(io::ErrorKind::BrokenPipe).into()),
            (_, Some(SIGSEGV)) => {
                bail!("the program crashed ({status}); does it recurse too deeply?")
            }
            _ => bail!("the program was stopped ({status})"),
        }
    }
}

pub fn llvm_tool(name: &str) -> Command {
    Command::new(Path::new(env!("LLVM_BINDIR")).join(name))
}

/// A tool that is about to read the driver's IR.
fn ir_tool(name: &str) -> Command {
    let mut tool = llvm_tool(name);
    tool.args(OPAQUE_POINTERS.and_then(|option| option.to_str().ok()));
    tool
}

/// What `command` prints when given `input`. Its messages go straight to the user.
pub fn filter(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    // A file rather than a pipe, which would need a thread to keep it fed.
    let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
    file.write_all(input).and_then(|()| file.rewind()).context("cannot write a temporary file")?;
    let name = command.get_program().display().to_string();
    let output = command.stdin(file).stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed ({})", output.status);
    Ok(output.stdout)
}
