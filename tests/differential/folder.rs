//! Where a case is built. A failure keeps it, with a script of every command that ran there.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

/// The seconds of processor time after which a command is taken to hang.
pub const HANG: u32 = 20;
/// The signal that such a command gets.
pub const SIGKILL: i32 = 9;

pub struct Folder(TempDir);

impl Folder {
    pub fn new(name: &str) -> Result<Self> {
        let parent = env!("CARGO_TARGET_TMPDIR");
        Ok(Self(TempDir::with_prefix_in(format!("{name}-"), parent)?))
    }

    pub fn keep(self) -> PathBuf {
        self.0.keep()
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.path().join(name), text)?)
    }

    pub fn read(&self, name: &str) -> Result<String> {
        Ok(fs::read_to_string(self.path().join(name))?)
    }

    /// Runs a command that may fail, and kills it once it has computed for `seconds`.
    pub fn attempt(&self, command: &Command, seconds: u32) -> Result<Output> {
        let words = [command.get_program()].into_iter().chain(command.get_args());
        let words: Vec<_> = words.map(OsStr::to_string_lossy).collect();
        let mut script =
            File::options().create(true).append(true).open(self.path().join("commands"))?;
        writeln!(script, "{}", shlex::try_join(words.iter().map(AsRef::as_ref))?)?;
        let mut limited = Command::new("prlimit");
        limited.args(["--core=0", &format!("--cpu={seconds}")]).current_dir(self.path());
        limited.arg(command.get_program()).args(command.get_args());
        for (name, _) in command.get_envs().filter(|(_, value)| value.is_none()) {
            limited.env_remove(name);
        }
        limited.output().context("cannot run prlimit")
    }

    /// Runs a command that must succeed, and returns what it printed.
    pub fn run(&self, command: &mut Command) -> Result<String> {
        let Output { status, stdout, stderr } = self.attempt(command, HANG)?;
        ensure!(status.success(), "{command:?}: {status}\n{}", String::from_utf8_lossy(&stderr));
        Ok(String::from_utf8(stdout)?)
    }

    fn path(&self) -> &Path {
        self.0.path()
    }
}
