//! Builds kernels for one machine and runs them there.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::{EVERY_LENGTH_UP_TO, Kernel, output_bytes};
use crate::{AARCH64_EMULATOR, Host, root, run};

/// A machine to compile for. Its builds last as long as it does.
pub struct Target {
    flags: Vec<String>,
    /// The words that come before a program, if it cannot run directly.
    emulator: &'static [&'static str],
    macros: String,
    scratch: TempDir,
    files: AtomicUsize,
}

impl Target {
    /// This machine, with the instructions that `-march` allows.
    pub fn local(march: &str) -> Self {
        Self::new(vec![format!("-march={march}")], &[])
    }

    /// AArch64 under qemu-user.
    pub fn aarch64() -> Self {
        // The default host's linker serves every host.
        let linker = Host::default_host().lld_flag();
        let flags = vec!["--target=aarch64-linux-gnu".into(), linker];
        Self::new(flags, &AARCH64_EMULATOR)
    }

    fn new(flags: Vec<String>, emulator: &'static [&'static str]) -> Self {
        let scratch = TempDir::new().expect("a temporary folder");
        let clang = || {
            let mut clang = Host::default_host().tool("clang");
            clang.args(&flags).current_dir(root().join("benches/harness"));
            clang
        };
        let macros = run(clang().args(["-dM", "-E", "-xc", "/dev/null"])).stdout;
        run(clang().args(["-O1", "dump.c", "-ldl", "-o"]).arg(scratch.path().join("dump")));
        run(clang()
            .args(["-O2", "-fPIC", "-c", "repeat.c", "-o"])
            .arg(scratch.path().join("repeat.o")));
        Self { flags, emulator, macros, scratch, files: AtomicUsize::new(0) }
    }

    /// Whether this target has the instructions that `kernel` is written in.
    pub fn supports(&self, kernel: &Kernel) -> bool {
        kernel.needs.as_ref().is_none_or(|name| self.macros.contains(&format!("#define {name} ")))
    }

    /// Compiles `kernel` into a shared library that exports `kernel` and `repeat`.
    /// `compiler` brings its own optimisation level.
    pub fn build(&self, kernel: &Kernel, mut compiler: Command) -> PathBuf {
        compiler.args(&kernel.flags);
        self.compile(kernel, compiler)
    }

    fn compile(&self, kernel: &Kernel, mut compiler: Command) -> PathBuf {
        let library = self.new_file("so");
        // With no start files, -ffast-math cannot change the float mode of the loading process.
        compiler.args(&self.flags).args(["-fPIC", "-shared", "-nostdlib", "-Wl,-Bsymbolic"]);
        // The loop comes first, so that its address does not depend on the kernel's size.
        compiler.arg(self.scratch.path().join("repeat.o")).args(kernel.source_arguments());
        run(compiler.arg("-o").arg(&library));
        library
    }

    /// Records what `kernel` computes unoptimised, at every small length and at `more_lengths`.
    pub fn reference<'a>(&'a self, kernel: &'a Kernel, more_lengths: &[usize]) -> Reference<'a> {
        let lengths: Vec<_> =
            (0..=EVERY_LENGTH_UP_TO).chain(more_lengths.iter().copied()).collect();
        let input = self.new_file("in");
        let data = kernel.input.generate(lengths.iter().copied().max().unwrap_or(0));
        fs::write(&input, data).unwrap_or_else(|error| panic!("{}: {error}", input.display()));

        let mut clang = Host::default_host().tool("clang");
        // Compilers fuse in different places, so a kernel that must match in every bit forbids it.
        clang.arg("-O0").args(kernel.flags.iter().filter(|it| it.starts_with("-ffp-contract")));
        let results = self
            .results(&self.compile(kernel, clang), &input, &lengths)
            .unwrap_or_else(|error| panic!("{} at -O0: {error}", kernel.name));
        Reference { target: self, kernel, input, lengths, results }
    }

    /// The outputs at each length, end to end.
    fn results(&self, library: &Path, input: &Path, lengths: &[usize]) -> Result<Vec<u8>> {
        let dump = self.scratch.path().join("dump");
        let mut words = self.emulator.iter().map(Path::new).chain([&dump, library, input]);
        let mut command = Command::new(words.next().expect("a program"));
        command.args(words);
        command.args(lengths.iter().flat_map(|&n| [n, output_bytes(n)]).map(|n| n.to_string()));
        let output = command.output().unwrap_or_else(|error| {
            panic!("cannot run {}: {error}", command.get_program().display())
        });
        if !output.status.success() {
            bail!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
        }
        Ok(output.stdout)
    }

    fn new_file(&self, extension: &str) -> PathBuf {
        let number = self.files.fetch_add(1, Ordering::Relaxed);
        self.scratch.path().join(format!("{number}.{extension}"))
    }
}

/// The right results of one kernel on one target.
pub struct Reference<'a> {
    target: &'a Target,
    kernel: &'a Kernel,
    input: PathBuf,
    lengths: Vec<usize>,
    results: Vec<u8>,
}

impl Reference<'_> {
    /// Runs a build of the kernel. The error gives the first wrong result, or the crash.
    pub fn check(&self, library: &Path) -> Result<()> {
        let results = self.target.results(library, &self.input, &self.lengths)?;
        let mut start = 0;
        self.lengths.iter().try_for_each(|&n| {
            let range = start..start + output_bytes(n);
            start = range.end;
            let verdict = self.kernel.output.compare(&self.results[range.clone()], &results[range]);
            verdict.with_context(|| format!("at n = {n}"))
        })
    }
}
