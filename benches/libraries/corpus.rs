//! The libraries and the rows to time, as `corpus.toml` declares them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use test_support::kernels::Output;
use test_support::{glob, root, run};

use crate::input::Input;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Library {
    #[serde(skip)]
    pub name: String,
    #[serde(rename = "crate")]
    package: String,
    /// Within the crate as declared; absolute once loaded.
    pub folder: PathBuf,
    pub flags: String,
    #[serde(default)]
    sources: String,
    #[serde(default, rename = "routine")]
    routines: Vec<Workload>,
    #[serde(default, rename = "program")]
    programs: Vec<Workload>,
}

/// `corpus.toml` explains the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workload {
    name: String,
    driver: String,
    sources: Option<String>,
    pub entry: String,
    pub prepare: Option<String>,
    #[serde(default)]
    arguments: Vec<i32>,
    #[serde(default)]
    pub input: Input,
    #[serde(default)]
    pub count: usize,
    #[serde(default)]
    pub output: Output,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Routine,
    Program,
}

/// A workload with one of its arguments.
pub struct Row<'a> {
    pub name: String,
    pub kind: Kind,
    pub library: &'a Library,
    pub workload: &'a Workload,
    pub argument: i32,
    /// The driver, then the library's files.
    pub sources: Vec<PathBuf>,
}

/// One file to compile.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub library: &'a Library,
    pub source: &'a Path,
}

/// Each file of `rows` once. The largest come first, so that no core waits at the end.
pub fn units<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> Vec<Unit<'a>> {
    let mut units: Vec<_> = rows
        .into_iter()
        .flat_map(|row| row.sources.iter().map(|source| Unit { library: row.library, source }))
        .collect();
    let size = |unit: &Unit| unit.source.metadata().map_or(0, |file| file.len());
    units.sort_by_cached_key(|unit| (Reverse(size(unit)), unit.source));
    units.dedup_by_key(|unit| unit.source);
    units
}

pub struct Corpus(BTreeMap<String, Library>);

impl Corpus {
    /// Reads `corpus.toml`, and has Cargo download the crates that it names.
    pub fn load() -> Result<Self> {
        let path = folder().join("corpus.toml");
        let text = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        let mut libraries: BTreeMap<String, Library> =
            toml::from_str(&text).with_context(|| path.display().to_string())?;

        let packages = download()?;
        for (name, library) in &mut libraries {
            let package = packages.iter().find(|package| package.name == library.package);
            let package = package.with_context(|| {
                format!("the crate {} is not in sources/Cargo.toml", library.package)
            })?;
            library.folder = package.manifest_path.with_file_name(&library.folder);
            library.name.clone_from(name);
        }
        Ok(Self(libraries))
    }

    pub fn library(&self, name: &str) -> Result<&Library> {
        self.0.get(name).with_context(|| format!("corpus.toml has no library `{name}`"))
    }

    /// The routines, then the programs.
    pub fn rows(&self) -> Result<Vec<Row<'_>>> {
        let mut rows = Vec::new();
        for kind in [Kind::Routine, Kind::Program] {
            for library in self.0.values() {
                library.add_rows(kind, &mut rows)?;
            }
        }
        Ok(rows)
    }
}

impl Library {
    fn add_rows<'a>(&'a self, kind: Kind, rows: &mut Vec<Row<'a>>) -> Result<()> {
        let workloads = match kind {
            Kind::Routine => &self.routines,
            Kind::Program => &self.programs,
        };
        for workload in workloads {
            let mut sources = vec![drivers().join(&workload.driver)];
            sources.extend(self.files(workload.sources.as_ref().unwrap_or(&self.sources))?);
            let arguments =
                if workload.arguments.is_empty() { &[0] } else { &workload.arguments[..] };
            rows.extend(arguments.iter().map(|&argument| Row {
                name: format!(
                    "{} {}",
                    self.name,
                    workload.name.replace("{}", &argument.to_string())
                ),
                kind,
                library: self,
                workload,
                argument,
                sources: sources.clone(),
            }));
        }
        Ok(())
    }

    fn files(&self, patterns: &str) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for word in patterns.split_whitespace() {
            let excluded = word.strip_prefix('!');
            let matches = glob(&self.folder, excluded.unwrap_or(word));
            if matches.is_empty() {
                bail!("nothing in {} matches `{word}`", self.folder.display());
            }
            match excluded {
                Some(_) => files.retain(|file| !matches.contains(file)),
                None => files.extend(matches),
            }
        }
        Ok(files)
    }
}

pub fn drivers() -> PathBuf {
    folder().join("drivers")
}

fn folder() -> PathBuf {
    root().join("benches/libraries")
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: Box<Path>,
}

fn download() -> Result<Vec<Package>> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }

    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder().join("sources"));
    cargo.args(["metadata", "--locked", "--format-version=1", "--filter-platform=host-tuple"]);
    let metadata: Metadata =
        serde_json::from_str(&run(&mut cargo).stdout).context("cargo metadata")?;
    Ok(metadata.packages)
}
