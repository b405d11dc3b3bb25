//! The command-line options that choose the rows and the compilers.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use crate::{Host, run};

#[derive(clap::Args)]
pub struct Options {
    /// Run only the rows whose name contains one of these
    pub filters: Vec<String>,
    /// Leave out the rows whose name contains this
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// The GCC to compare with
    #[arg(long, default_value = "gcc")]
    gcc: PathBuf,
    /// The -march of every build
    #[arg(long, default_value = "native")]
    pub march: String,
    /// The plugin to load [default: this checkout's release build]
    #[arg(long, value_parser = |path: &str| std::fs::canonicalize(path))]
    plugin: Option<PathBuf>,
    /// Race clang against itself, which shows the noise
    #[arg(long, conflicts_with = "plugin")]
    no_plugin: bool,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    /// The rows that the filters choose. A filter that matches nothing is an error.
    pub fn select<T>(&self, mut rows: Vec<T>, name: fn(&T) -> &str) -> Result<Vec<T>> {
        let matches = |row: &T, filter: &str| name(row).contains(filter);
        for filter in self.filters.iter().chain(&self.skip) {
            if !rows.iter().any(|row| matches(row, filter)) {
                let names: Vec<_> = rows.iter().map(name).collect();
                bail!("`{filter}` matches none of:\n  {}", names.join("\n  "));
            }
        }
        if !self.filters.is_empty() {
            rows.retain(|row| self.filters.iter().any(|filter| matches(row, filter)));
        }
        rows.retain(|row| !self.skip.iter().any(|filter| matches(row, filter)));
        Ok(rows)
    }

    pub fn plugin(&self) -> Option<&Path> {
        (!self.no_plugin).then(|| self.plugin.as_deref().unwrap_or_else(|| Host::first().plugin()))
    }

    pub fn clang(&self) -> Command {
        Host::first().tool("clang")
    }

    /// Unlike the tests, a benchmark passes on `ESPALIER_OPTIONS`, so that parameters can be raced.
    pub fn clang_with_plugin(&self) -> Command {
        let mut clang = self.clang();
        clang.args(self.plugin().map(|plugin| format!("-fpass-plugin={}", plugin.display())));
        clang.envs(std::env::vars_os().filter(|(name, _)| name == "ESPALIER_OPTIONS"));
        clang
    }

    pub fn gcc(&self) -> Command {
        Command::new(&self.gcc)
    }

    /// The compilers and the target, to print beside the figures.
    pub fn describe(&self) -> String {
        let clang = run(self.clang().arg("-dumpversion")).stdout;
        let gcc = run(self.gcc().arg("-dumpfullversion")).stdout;
        let absent = if self.no_plugin { ", no plugin" } else { "" };
        format!("clang {}, GCC {}, -march={}{absent}", clang.trim(), gcc.trim(), self.march)
    }
}
