//! The Rust kernels in `benches/rust/kernels`: builds them, loads them and compares their results.

use std::ffi::{CStr, c_char};
use std::process::Command;

use anyhow::{Context, Result};

use crate::bench::{Loaded, Repeat};
use crate::kernels::{EVERY_LENGTH_UP_TO, Input, Output, output_bytes};
use crate::{root, run};

/// One release build of all the kernels.
pub struct RustKernels {
    library: Loaded,
    /// The plugin's remarks, each after its function's name.
    pub log: String,
}

impl RustKernels {
    pub fn build(flags: &[String]) -> Result<Self> {
        // Cargo does not know when the plugin has changed, so every build starts afresh.
        let target = tempfile::tempdir()?;
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(root()).args(["build", "--release", "--locked", "-p", "rust-kernels"]);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).env("RUST_LOG", "passes=info");
        if flags.iter().any(|flag| flag.starts_with("-Z")) {
            cargo.env("RUSTC_BOOTSTRAP", "1");
        }
        let log = run(cargo.arg("--target-dir").arg(target.path())).stderr;
        // SAFETY: its only initialisers are the standard library's.
        let library = unsafe { Loaded::new(&target.path().join("release/librust_kernels.so")) }?;
        Ok(Self { library, log })
    }

    pub fn names(&self) -> Result<Vec<String>> {
        // SAFETY: that is its type, and it returns a static string.
        let names = unsafe {
            CStr::from_ptr(self.library.functions::<extern "C" fn() -> *const c_char>("names")?[0]())
        };
        Ok(names.to_str()?.split_whitespace().map(str::to_owned).collect())
    }

    /// One of [`Self::names`], at several addresses.
    pub fn kernel(&self, name: &str) -> Result<Vec<Repeat>> {
        // SAFETY: every kernel has this type, and a `Repeat` is unsafe to call.
        unsafe { self.library.functions(name) }
    }

    /// Compares a kernel with `reference`'s, at every small length and at `long`.
    pub fn check(&self, reference: &Self, name: &str, long: usize) -> Result<()> {
        let kernels = [reference.kernel(name)?[0], self.kernel(name)?[0]];
        let input = Input::Words.generate(long.max(EVERY_LENGTH_UP_TO));
        (0..=EVERY_LENGTH_UP_TO).chain([long]).try_for_each(|n| {
            let [want, got] = kernels.map(|kernel| {
                let mut output = vec![0; output_bytes(n)];
                // SAFETY: both buffers are long enough, and malloc aligns them for words.
                unsafe { kernel(input.as_ptr(), output.as_mut_ptr(), n, 1) };
                output
            });
            Output::Int.compare(&want, &got).with_context(|| format!("{name} at n = {n}"))
        })
    }
}
