//! Finds an installed LLVM by its major version, the way `llvm-sys` does.

use std::env;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{self, Command};

/// The LLVMs that the plugin has a Cargo feature for.
pub const MAJORS: RangeInclusive<u32> = 14..=22;

/// The LLVM of a build unless a Cargo feature names another.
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
        if !MAJORS.contains(&major) {
            return Err(format!("LLVM {major} is not supported. {}", advice()));
        }
        let variable = prefix_variable(major);
        let folder = env::var_os(&variable)
            .map(|prefix| PathBuf::from(prefix).join("bin"))
            .unwrap_or_default();
        [format!("llvm-config-{major}"), "llvm-config".to_owned()]
            .into_iter()
            .map(|name| Self { major, llvm_config: folder.join(name) })
            .find(|llvm| llvm.is_its_major() && llvm.has_headers())
            .ok_or_else(|| {
                format!(
                    "LLVM {major} was not found. Install it with its headers (on Debian and \
                     Ubuntu: apt install llvm-{major}-dev), or set {variable} to its prefix."
                )
            })
    }

    /// The LLVM that the package's Cargo feature names. Stops the build if there is none.
    pub fn for_build_script() -> Self {
        let is_chosen = |major: &u32| env::var_os(format!("CARGO_FEATURE_LLVM{major}")).is_some();
        let [major] = Vec::from_iter(MAJORS.filter(is_chosen))[..] else {
            eprintln!("Choose one LLVM, as in: --no-default-features --features llvm19");
            process::exit(1);
        };
        println!("cargo::rerun-if-env-changed={}", prefix_variable(major));
        Self::find(major).unwrap_or_else(|message| {
            eprintln!("{message}");
            if let Some(other) = installed().next_back() {
                eprintln!(
                    "Or build for LLVM {other}: --no-default-features --features llvm{other}"
                );
            }
            process::exit(1)
        })
    }

    /// What `llvm-config` prints for `flag`.
    pub fn config(&self, flag: &str) -> String {
        self.ask(flag).unwrap_or_else(|| panic!("{} {flag} failed", self.llvm_config.display()))
    }

    /// One of this LLVM's programs.
    pub fn tool(&self, name: &str) -> Command {
        Command::new(Path::new(&self.config("--bindir")).join(name))
    }

    fn is_its_major(&self) -> bool {
        self.ask("--version").is_some_and(|it| it.starts_with(&format!("{}.", self.major)))
    }

    /// Debian ships `llvm-config` apart from the headers.
    fn has_headers(&self) -> bool {
        self.ask("--includedir").is_some_and(|it| Path::new(&it).join("llvm/Pass.h").exists())
    }

    fn ask(&self, flag: &str) -> Option<String> {
        let output = Command::new(&self.llvm_config).arg(flag).output().ok()?;
        let text = String::from_utf8_lossy(&output.stdout);
        output.status.success().then(|| text.trim().to_owned())
    }
}

/// The major versions that can be found, oldest first.
pub fn installed() -> impl DoubleEndedIterator<Item = u32> {
    MAJORS.filter(|&major| Llvm::find(major).is_ok())
}

/// What to do for want of a supported LLVM.
pub fn advice() -> String {
    format!(
        "Install one from {} to {} with its headers (on Debian and Ubuntu: apt install \
         llvm-{DEFAULT_MAJOR}-dev).",
        MAJORS.start(),
        MAJORS.end()
    )
}

/// Since LLVM 18 the first release of a major version is `.1`, but `llvm-plugin` asks for 18.0.
fn prefix_variable(major: u32) -> String {
    format!("LLVM_SYS_{major}{}_PREFIX", u32::from(major >= 19))
}
