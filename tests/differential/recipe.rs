//! The ways to build a program, and which one a seed takes.

use std::{fmt, iter};

use fastrand::Rng;
use test_support::Host;

use crate::target::Target;

const LEVELS: [&str; 7] = ["-O2", "-O2", "-O3", "-O3", "-O3", "-O1", "-Os"];
/// What `opt` runs ahead of the pass; with none, clang runs the plugin in its own pipeline.
const PREPARATIONS: [Option<&str>; 5] = [
    None,
    None,
    Some(
        "always-inline,function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,\
         loop-mssa(loop-rotate,licm))",
    ),
    Some("function(sroa)"),
    Some("default<O2>"),
];

#[derive(Clone, Copy)]
pub struct Recipe {
    pub host: &'static Host,
    pub level: &'static str,
    pub target: Target,
    pub preparation: Option<&'static str>,
    pub has_debug_info: bool,
    pub has_plugin: bool,
}

impl Recipe {
    /// Seeds take the `targets` in turn. An even one builds as most users do, with `clang -O2` and
    /// the plugin, and an odd one draws the rest of its recipe.
    pub fn of(seed: u64, targets: &[Target]) -> Self {
        let count = targets.len() as u64;
        // Each host serves until every target has had an even seed. The default has two turns.
        let hosts: Vec<_> = iter::once(Host::default_host()).chain(Host::all()).collect();
        let usual = Self {
            host: hosts[(seed / (2 * count)) as usize % hosts.len()],
            level: "-O2",
            target: targets[(seed % count) as usize],
            preparation: None,
            has_debug_info: false,
            has_plugin: true,
        };
        if seed.is_multiple_of(2) {
            return usual;
        }
        // The program draws from the seed itself.
        let mut rng = Rng::with_seed(!seed);
        Self {
            host: rng.choice(Host::all()).expect("there is a host"),
            level: LEVELS[rng.usize(..LEVELS.len())],
            preparation: PREPARATIONS[rng.usize(..PREPARATIONS.len())],
            has_debug_info: rng.u32(..3) == 0,
            ..usual
        }
    }

    pub fn without_plugin(self) -> Self {
        Self { has_plugin: false, ..self }
    }

    /// The name of one of this build's files.
    pub fn file(&self, extension: &str) -> String {
        let stem = if self.has_plugin { "plugin" } else { "plain" };
        format!("{stem}{}.{extension}", if self.has_debug_info { "-g" } else { "" })
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let debug = if self.has_debug_info { " -g" } else { "" };
        write!(formatter, "LLVM {} {} {}{debug}", self.host.major, self.level, self.target.name)?;
        self.preparation.map_or(Ok(()), |it| write!(formatter, ", in opt after {it}"))
    }
}
