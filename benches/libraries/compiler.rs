//! Compiles and links the corpus with one compiler, reusing the objects that are still current.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use test_support::bench::Options;
use test_support::{root, run};
use wait4::Wait4;

use crate::corpus::{Row, Unit, drivers};

/// Code as a program would have it, though it is loaded as a library. Aligned functions keep a
/// change to one from moving the loops of all the others.
const FLAGS: [&str; 6] = [
    "-fPIC",
    "-fvisibility=hidden",
    "-fno-semantic-interposition",
    "-ffunction-sections",
    "-fdata-sections",
    "-falign-functions=64",
];

pub struct Compiler<'a> {
    pub name: &'static str,
    options: &'a Options,
    command: fn(&Options) -> Command,
    level: String,
    cache: PathBuf,
    /// Covers what an object depends on besides its command and its source.
    fingerprint: u64,
}

/// The three compilers of a run.
pub struct Compilers<'a> {
    pub plugin: Compiler<'a>,
    pub clang: Compiler<'a>,
    pub gcc: Compiler<'a>,
}

impl<'a> Compilers<'a> {
    pub fn new(options: &'a Options, level: &str) -> Result<Self> {
        let headers = test_support::glob(&drivers(), "**/*.h");
        let compiler = |name, command: fn(&Options) -> Command, plugin: Option<&Path>| {
            let mut hasher = DefaultHasher::new();
            run(command(options).arg("--version")).stdout.hash(&mut hasher);
            for file in headers.iter().map(PathBuf::as_path).chain(plugin) {
                fs::read(file)?.hash(&mut hasher);
            }
            let level = format!("-O{level}");
            let cache = root().join(format!("target/corpus/{}{level}/{name}", options.march));
            anyhow::Ok(Compiler {
                name,
                options,
                command,
                level,
                cache,
                fingerprint: hasher.finish(),
            })
        };
        Ok(Self {
            plugin: compiler("plugin", Options::clang_with_plugin, options.plugin())?,
            clang: compiler("clang", Options::clang, None)?,
            gcc: compiler("gcc", Options::gcc, None)?,
        })
    }
}

impl Compiler<'_> {
    pub fn object(&self, Unit { library, source }: Unit) -> PathBuf {
        let relative = source.strip_prefix(&library.folder).or(source.strip_prefix(root()));
        let relative = relative.expect("a source is the library's or a driver");
        self.cache.join(&library.name).join(relative).with_extension("o")
    }

    /// Fails if `unit` draws a warning.
    pub fn lint(&self, unit: Unit) {
        run(self.command_for(unit).args(["-fsyntax-only", "-Wall", "-Werror"]));
    }

    fn compile_command(&self, unit: Unit) -> Command {
        let mut command = self.command_for(unit);
        command.args(["-w", "-c", "-o"]).arg(self.object(unit));
        command
    }

    fn command_for(&self, Unit { library, source }: Unit) -> Command {
        let mut command = (self.command)(self.options);
        command.current_dir(&library.folder).args(FLAGS).arg(&self.level);
        command.arg(format!("-march={}", self.options.march));
        command.arg("-I").arg(drivers().join(&library.name)).args(library.flags.split_whitespace());
        command.arg(source);
        command
    }

    /// Compiles `unit`, unless its object is current.
    pub fn update(&self, unit: Unit) -> Result<()> {
        let stamp = fs::read_to_string(self.object(unit).with_extension("stamp"));
        if stamp.ok() != Some(self.stamp(unit)?) {
            self.compile(unit)?;
        }
        Ok(())
    }

    /// Compiles `unit`, and returns the processor time that it took.
    pub fn compile(&self, unit: Unit) -> Result<Duration> {
        let object = self.object(unit);
        fs::create_dir_all(object.parent().expect("the object is in the cache"))?;
        // An interrupted compile must not leave an object that looks current.
        let stamp = object.with_extension("stamp");
        fs::write(&stamp, "")?;

        let mut command = self.compile_command(unit);
        let usage = command.spawn()?.wait4()?;
        if !usage.status.success() {
            bail!("{command:?}: {}", usage.status);
        }
        fs::write(stamp, self.stamp(unit)?)?;
        Ok(usage.rusage.utime + usage.rusage.stime)
    }

    fn stamp(&self, unit: Unit) -> Result<String> {
        let text = fs::read(unit.source).with_context(|| unit.source.display().to_string())?;
        let mut hasher = DefaultHasher::new();
        let command = format!("{:?}", self.compile_command(unit));
        (self.fingerprint, command, text).hash(&mut hasher);
        Ok(hasher.finish().to_string())
    }

    /// Links what `row` needs and no more, so that equal files mean equal code.
    pub fn link(&self, row: &Row, folder: &Path) -> Result<PathBuf> {
        let exports = folder.join("exports");
        let prepare = row.workload.prepare.as_ref().unwrap_or(&row.workload.entry);
        fs::write(
            &exports,
            format!("{{ global: {}; {prepare}; local: *; }};", row.workload.entry),
        )?;

        let linked = folder.join(self.name).with_extension("so");
        let mut linker = self.options.clang();
        linker.args(["-shared", "-Wl,--gc-sections,--no-undefined,--strip-all,--build-id=none"]);
        linker.arg(format!("-Wl,--version-script={}", exports.display()));
        linker.args(
            row.sources.iter().map(|source| self.object(Unit { library: row.library, source })),
        );
        run(linker.args(["-lm", "-o"]).arg(&linked));
        Ok(linked)
    }
}
