//! Builds the plugin and runs LLVM's tools, for the tests and the benchmarks.
//! Whatever is missing or fails is a panic that names it: nothing is skipped.

pub mod bench;
pub mod kernels;
pub mod rust_kernels;

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use find_llvm::{DEFAULT_MAJOR, Llvm};

/// The words that run an AArch64 program, with Debian's cross libraries.
pub const AARCH64_EMULATOR: [&str; 3] = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"];

/// The checkout.
pub fn root() -> &'static Path {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    here.ancestors().nth(2).expect("this crate is two folders down")
}

/// The files below `folder` that match `pattern`, in order of name.
pub fn glob(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let folder = glob::Pattern::escape(&folder.display().to_string());
    let matches = glob::glob(&format!("{folder}/{pattern}"));
    let matches = matches.unwrap_or_else(|error| panic!("{pattern}: {error}"));
    matches.map(|path| path.unwrap_or_else(|error| panic!("{error}"))).collect()
}

/// An LLVM and the plugin built for it.
pub struct Host {
    pub major: u32,
    pub tools: PathBuf,
    plugin: OnceLock<PathBuf>,
}

impl Host {
    /// Every host that the tests cover, the default first; or those that `ESPALIER_TEST_LLVM`
    /// lists.
    pub fn all() -> &'static [Host] {
        static HOSTS: OnceLock<Vec<Host>> = OnceLock::new();
        HOSTS.get_or_init(|| majors().into_iter().map(Host::new).collect())
    }

    /// The first of [`Host::all`]. The others need not be installed.
    pub fn first() -> &'static Host {
        static HOST: OnceLock<Host> = OnceLock::new();
        HOST.get_or_init(|| Host::new(majors()[0]))
    }

    /// The host of a plain `cargo build`.
    pub fn default_host() -> &'static Host {
        static HOST: OnceLock<Host> = OnceLock::new();
        HOST.get_or_init(|| Host::new(DEFAULT_MAJOR))
    }

    fn new(major: u32) -> Self {
        let llvm = Llvm::find(major).unwrap_or_else(|message| panic!("{message}"));
        Self { major, tools: llvm.config("--bindir").into(), plugin: OnceLock::new() }
    }

    /// The release build of the plugin, brought up to date on first use.
    pub fn plugin(&self) -> &Path {
        self.plugin.get_or_init(|| {
            let mut build = Command::new(root().join("packaging/build"));
            run(build.arg(self.major.to_string()).env("CARGO", env!("CARGO"))).stdout.trim().into()
        })
    }

    /// One of this LLVM's programs, such as `lli` or `FileCheck`.
    pub fn tool(&self, name: &str) -> Command {
        command(self.tools.join(name))
    }

    /// `opt` with the plugin loaded, about to run `pipeline`.
    pub fn opt(&self, pipeline: &str) -> Command {
        let mut opt = self.tool("opt");
        opt.arg(format!("-load-pass-plugin={}", self.plugin().display()));
        opt.arg(format!("-passes={pipeline}"));
        if self.major < 15 {
            opt.arg("-opaque-pointers");
        }
        opt
    }

    /// The flag that loads the plugin into this LLVM's clang.
    pub fn plugin_flag(&self) -> String {
        format!("-fpass-plugin={}", self.plugin().display())
    }

    /// The flag that makes this LLVM's clang link with its own lld.
    pub fn lld_flag(&self) -> String {
        format!("--ld-path={}", self.tools.join("ld.lld").display())
    }

    /// The flag that has clang load the plugin into lld, for link-time optimisation.
    pub fn linker_plugin_flag(&self) -> String {
        format!("-Wl,--load-pass-plugin={}", self.plugin().display())
    }
}

/// The versions of the hosts that the tests cover.
fn majors() -> Vec<u32> {
    let Ok(list) = env::var("ESPALIER_TEST_LLVM") else {
        return vec![DEFAULT_MAJOR, 19, 14];
    };
    list.split(',').map(|it| it.trim().parse().expect("ESPALIER_TEST_LLVM is like 15,17")).collect()
}

/// `program`, without the variables that would change what the plugin does or prints.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env_remove("ESPALIER_OPTIONS").env_remove("RUST_LOG");
    command
}

/// What a command printed.
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command that must succeed.
pub fn run(command: &mut Command) -> Printed {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    Printed { stdout, stderr }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}
