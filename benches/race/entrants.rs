//! The builds of one kernel that race each other.

use anyhow::{Context, Result};
use test_support::bench::{Loaded, Options, Repeat, Times, time_kernel};
use test_support::kernels::{Kernel, Target};

pub struct Entrants<'a> {
    pub kernel: &'a Kernel,
    /// The plugin, clang, GCC, and GCC with unrolling.
    builds: Vec<Loaded>,
}

/// The median nanoseconds a call at one length.
#[derive(Clone, Copy)]
pub struct Lap {
    pub n: usize,
    pub plugin: f64,
    pub clang: f64,
    /// The faster of GCC's two builds.
    pub gcc: f64,
    /// The plugin's speed-up over clang.
    pub over_clang: f64,
    /// Its speed-up over the fastest of the others.
    pub over_best: f64,
}

/// How the calls' lengths follow from the one that is asked for.
#[derive(Clone, Copy)]
pub enum Lengths {
    Fixed,
    /// Each is drawn anew, from one up to that.
    UpTo,
}

impl<'a> Entrants<'a> {
    /// Builds every entrant and checks its results, at `lengths` among others.
    pub fn build(
        kernel: &'a Kernel,
        target: &Target,
        options: &Options,
        lto: Option<&str>,
        lengths: &[usize],
    ) -> Result<Self> {
        let mut unrolling_gcc = options.gcc();
        unrolling_gcc.args(["-funroll-loops", "-fvariable-expansion-in-unroller"]);
        let (mut with_plugin, mut clang) = (options.clang_with_plugin(), options.clang());
        if let Some(kind) = lto {
            let flags = [format!("-flto={kind}"), "-fuse-ld=lld".to_owned()];
            let load =
                options.plugin().map(|it| format!("-Wl,--load-pass-plugin={}", it.display()));
            with_plugin.args(&flags).args(load);
            clang.args(&flags);
        }
        let compilers = [
            ("the plugin", with_plugin),
            ("clang", clang),
            ("GCC", options.gcc()),
            ("GCC with unrolling", unrolling_gcc),
        ];

        let reference = target.reference(kernel, lengths);
        let builds = compilers.into_iter().map(|(name, mut compiler)| {
            // Aligned code keeps the luck of placement out of the comparison.
            compiler.args(["-O3", "-falign-functions=64", "-falign-loops=64"]);
            let path = target.build(kernel, compiler);
            let verdict = reference.check(&path);
            verdict.with_context(|| format!("{} is wrong with {name}", kernel.name))?;
            // SAFETY: the library is one kernel and its loop, and has no initialisers.
            unsafe { Loaded::new(&path) }
        });
        Ok(Self { kernel, builds: builds.collect::<Result<_>>()? })
    }

    /// The plugin's speed-up over clang alone.
    pub fn over_clang(&self, lengths: Lengths, n: usize) -> f64 {
        let times = self.race(&self.builds[..2], lengths, n);
        times[0].speedup_over(&times[1]).median
    }

    fn race(&self, builds: &[Loaded], lengths: Lengths, n: usize) -> Vec<Times> {
        let name = match lengths {
            Lengths::Fixed => "repeat",
            Lengths::UpTo => "repeat_varied",
        };
        let repeats: Vec<Vec<Repeat>> = (builds.iter())
            // SAFETY: every build links repeat.c, whose functions have this type.
            .map(|build| unsafe { build.functions(name) }.expect("the build exports it"))
            .collect();
        // SAFETY: the builds are loaded, and passed their check at this length.
        unsafe { time_kernel(&repeats, self.kernel.input, n) }
    }

    pub fn time(&self, n: usize) -> Lap {
        let times = self.race(&self.builds, Lengths::Fixed, n);
        let [plugin, clang, gcc, unrolled] = std::array::from_fn(|build| times[build].median());
        let over = |peer| times[0].speedup_over(peer).median;
        let over_best = times[1..].iter().map(over).fold(f64::INFINITY, f64::min);
        Lap { n, plugin, clang, gcc: gcc.min(unrolled), over_clang: over(&times[1]), over_best }
    }
}
