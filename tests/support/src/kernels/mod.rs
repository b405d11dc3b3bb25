//! The C and C++ kernels in `benches/kernels`: finds them, builds them and checks their results.
//!
//! A kernel defines `void kernel(const IN *in, OUT *out, size_t n)`. Its comments declare the rest:
//!
//! ```text
//! // race: INPUT OUTPUT [FLAGS]   see `Input` and `Output`; the flags go to every optimised build
//! // needs: MACRO                 optional: only for targets that predefine this macro
//! // remark: TEXT                 part of what the plugin says of it at -O2
//! // unless: MAJOR/TARGET...      optional: the builds that say otherwise; `*` stands for any
//! ```

mod data;
mod target;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

pub use data::{Input, Output, output_bytes};
pub use target::{Reference, Target};

/// Results are checked at every length up to this one, which covers each remainder of any block.
pub const EVERY_LENGTH_UP_TO: usize = 300;

/// One file in `benches/kernels`.
pub struct Kernel {
    /// The path below `benches/kernels`, without its extension.
    pub name: String,
    pub source: PathBuf,
    pub input: Input,
    pub output: Output,
    pub flags: Vec<String>,
    pub needs: Option<String>,
    pub remark: Option<String>,
    unless: Vec<String>,
}

impl Kernel {
    /// Every kernel, those in subfolders last.
    pub fn all() -> Vec<Self> {
        let folder = crate::root().join("benches/kernels");
        let sources = ["*.c*", "*/*.c*"].into_iter().flat_map(|files| crate::glob(&folder, files));
        sources.map(|source| Self::read(&folder, source)).collect()
    }

    /// Reads the declarations of `source`, which lies below `folder`.
    pub fn read(folder: &Path, source: PathBuf) -> Self {
        Self::parse(folder, &source).unwrap_or_else(|error| panic!("{}: {error}", source.display()))
    }

    fn parse(folder: &Path, source: &Path) -> Result<Self> {
        let text = fs::read_to_string(source)?;
        let declared = |key| text.lines().find_map(|line| line.strip_prefix(key));
        let words = |key| declared(key).unwrap_or_default().split_whitespace();
        let [input, output, flags @ ..] = &Vec::from_iter(words("// race:"))[..] else {
            bail!("expected a line `// race: INPUT OUTPUT [FLAGS]`");
        };
        let name = source.strip_prefix(folder)?;
        Ok(Self {
            name: name.with_extension("").display().to_string(),
            source: source.to_owned(),
            input: variant(input)?,
            output: variant(output)?,
            flags: flags.iter().map(ToString::to_string).collect(),
            needs: declared("// needs:").map(|name| name.trim().to_owned()),
            remark: declared("// remark:").map(|text| text.trim().to_owned()),
            unless: words("// unless:").map(ToString::to_string).collect(),
        })
    }

    /// Whether this LLVM is declared to make the kernel's remark for `target`.
    pub fn expects_remark(&self, major: u32, target: &str) -> bool {
        let names = [format!("{major}/{target}"), format!("{major}/*"), format!("*/{target}")];
        !names.iter().any(|name| self.unless.contains(name))
    }

    /// The words that give its source to a C compiler's driver.
    pub fn source_arguments(&self) -> impl Iterator<Item = &OsStr> {
        let standard =
            self.source.extension().filter(|it| *it == "cpp").map(|_| "-std=c++20".as_ref());
        standard.into_iter().chain([self.source.as_os_str()])
    }

    /// The subfolder, or `""`. Each has means of its own.
    pub fn set(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(set, _)| set)
    }

    /// The prefix of the file's name: such as `tree` or `keep`.
    pub fn class(&self) -> &str {
        let stem = self.name.rsplit_once('/').map_or(self.name.as_str(), |(_, stem)| stem);
        stem.split_once('_').map_or(stem, |(class, _)| class)
    }
}

/// The variant that `word` names. The error lists the others.
fn variant<T: DeserializeOwned>(word: &str) -> Result<T, value::Error> {
    T::deserialize(word.into_deserializer())
}
