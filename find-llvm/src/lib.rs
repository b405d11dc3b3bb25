//! Finds an installed LLVM by its major version, the way `llvm-sys` does.

use std::env;
use std::path::PathBuf;
use std::process::{self, Command};

/// The LLVM of the driver, and of the plugin unless a Cargo feature names another.
pub const DEFAULT_MAJOR: u32 = 22;

/// One installation of LLVM.
#[derive(Clone, Debug)]
pub struct Llvm {
    pub major: u32,
    llvm_config: PathBuf,
}

impl Llvm {
    /// Looks under the prefix that `llvm-sys`'s variable names, or else on `PATH`.
    /// The error says what to install.
    pub fn find(major: u32) -> Result<Self, String> {
        let variable = prefix_variable(major);
        let folder = env::var_os(&variable)
            .map(|prefix| PathBuf::from(prefix).join("bin"))
            .unwrap_or_default();
        [format!("llvm-config-{major}"), "llvm-config".to_owned()]
            .into_iter()
            .map(|name| Self { major, llvm_config: folder.join(name) })
            .find(|llvm| {
                llvm.ask("--version")
                    .is_some_and(|version| version.starts_with(&format!("{major}.")))
            })
            .ok_or_else(|| {
                format!(
                    "LLVM {major} was not found. Install it with its headers (on Debian and \
                     Ubuntu: apt install llvm-{major}-dev), or set {variable} to its prefix."
                )
            })
    }

    /// Like [`Llvm::find`], but stops the build if LLVM is missing.
    pub fn for_build_script(major: u32) -> Self {
        println!("cargo::rerun-if-env-changed={}", prefix_variable(major));
        Self::find(major).unwrap_or_else(|message| {
            eprintln!("{message}");
            process::exit(1)
        })
    }

    /// What `llvm-config` prints for `flag`.
    pub fn config(&self, flag: &str) -> String {
        self.ask(flag).unwrap_or_else(|| panic!("{} {flag} failed", self.llvm_config.display()))
    }

    fn ask(&self, flag: &str) -> Option<String> {
        let output = Command::new(&self.llvm_config).arg(flag).output().ok()?;
        let text = String::from_utf8_lossy(&output.stdout);
        output.status.success().then(|| text.trim().to_owned())
    }
}

/// Since LLVM 18 the first release of a major version is `.1`.
fn prefix_variable(major: u32) -> String {
    format!("LLVM_SYS_{major}{}_PREFIX", u32::from(major >= 18))
}
