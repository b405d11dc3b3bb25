//! `espalier flags`: how to load the right plugin into a given compiler, or into its linker.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::plugin;

#[derive(clap::Args)]
pub struct Options {
    /// A clang, clang++ or rustc
    #[arg(default_value = "clang")]
    compiler: PathBuf,
    /// Print the flags for link-time optimisation with lld instead
    #[arg(long)]
    link: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Clang,
    Rustc,
}

/// The flags, quoted for a shell where they need it.
pub fn line(options: &Options) -> Result<Vec<u8>> {
    let (family, major) = identify(&options.compiler)?;
    ensure!(
        !options.link || major != "14",
        "LLVM 14's lld loads no plugins; there the compiler does the work, even with -flto"
    );
    let plugin = plugin::for_llvm(&major)?;
    let path = plugin.as_os_str().as_bytes();
    // -Wl would split a path at its commas.
    let (words, last) = match (family, options.link) {
        (Family::Clang, false) => ("", "-fpass-plugin="),
        (Family::Clang, true) => ("-fuse-ld=lld -Xlinker ", "--load-pass-plugin="),
        (Family::Rustc, false) => {
            ensure!(
                !path.iter().any(u8::is_ascii_whitespace),
                "rustc would split the plugin's path at its spaces: {}",
                plugin.display()
            );
            ("", "-Zllvm-plugins=")
        }
        (Family::Rustc, true) => (
            "-Clinker-plugin-lto -Clink-arg=-fuse-ld=lld -Clink-arg=-Xlinker ",
            "-Clink-arg=--load-pass-plugin=",
        ),
    };
    Ok([words.as_bytes(), last.as_bytes(), &shlex::bytes::try_quote(path)?, b"\n"].concat())
}

/// The kind of compiler, and the major version of its LLVM.
fn identify(compiler: &Path) -> Result<(Family, String)> {
    let name = compiler.display();
    let output = Command::new(compiler).args(["--version", "--verbose"]).output();
    let output = output.with_context(|| format!("cannot run {name}"))?;
    let text = String::from_utf8_lossy(&output.stdout);
    let (family, label) = if text.starts_with("rustc ") {
        (Family::Rustc, "LLVM version: ")
    } else {
        (Family::Clang, "clang version ")
    };
    match text.split_once(label).and_then(|(_, version)| version.split_once('.')) {
        Some((major, _)) if major.parse::<u32>().is_ok() => Ok((family, major.to_owned())),
        _ => bail!("{name} is neither clang nor rustc, so it cannot load an LLVM plugin"),
    }
}
