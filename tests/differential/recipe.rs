//! The ways to build a program. Consecutive seeds take them in turn.

use std::fmt;
use std::process::Command;

use anyhow::Result;
use test_support::{AARCH64_EMULATOR, Host};

use crate::folder::Folder;
use crate::programs::Source;

/// The counts of these lists have no common factor, so every combination comes up.
const LEVELS: [&str; 7] = ["-O2", "-O3", "-O1", "-O2", "-Os", "-O2", "-O3"];
const TARGETS: [&str; 5] = [
    "-march=x86-64-v3",
    "-march=x86-64",
    "--target=aarch64-linux-gnu",
    "-march=x86-64-v3 -mtune=znver3",
    "--target=aarch64-linux-gnu -mcpu=neoverse-v1",
];
/// What `opt` runs ahead of the pass; with none, clang runs the plugin in its own pipeline.
const PREPARATIONS: [Option<&str>; 6] = [
    None,
    Some(
        "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm))",
    ),
    None,
    Some("function(sroa)"),
    None,
    Some("default<O2>"),
];
/// One seed in so many uses the oldest host, and one in so many `-g`.
const OLD_HOST_PERIOD: u64 = 11;
const DEBUG_PERIOD: u64 = 13;

#[derive(Clone, Copy)]
pub struct Recipe {
    pub host: &'static Host,
    pub level: &'static str,
    pub target: &'static str,
    pub preparation: Option<&'static str>,
    pub has_debug_info: bool,
    pub has_plugin: bool,
}

impl Recipe {
    pub fn of(seed: u64) -> Self {
        let turn = |count: usize| (seed % count as u64) as usize;
        let is_old = seed % OLD_HOST_PERIOD == 3;
        Self {
            host: if is_old { Host::all().last().expect("a host") } else { Host::default_host() },
            level: LEVELS[turn(LEVELS.len())],
            target: TARGETS[turn(TARGETS.len())],
            preparation: PREPARATIONS[turn(PREPARATIONS.len())],
            has_debug_info: [1, 2, 8].contains(&(seed % DEBUG_PERIOD)),
            has_plugin: true,
        }
    }

    pub fn without_plugin(self) -> Self {
        Self { has_plugin: false, ..self }
    }

    /// The build whose results are taken to be right.
    pub fn reference() -> Self {
        Self {
            host: Host::default_host(),
            level: "-O0",
            target: "",
            preparation: None,
            has_debug_info: false,
            has_plugin: false,
        }
    }

    /// The name of one of this build's files.
    pub fn file(&self, extension: &str) -> String {
        let stem = if self.has_plugin { "plugin" } else { "plain" };
        format!("{stem}{}.{extension}", if self.has_debug_info { "-g" } else { "" })
    }

    /// Writes the optimised IR to the file `ll`, and the remarks to `yaml`. Returns the IR.
    pub fn optimize(&self, folder: &Folder, source: &Source) -> Result<String> {
        let [output, prepared, remarks] = ["ll", "before.ll", "yaml"].map(|it| self.file(it));
        let mut clang = self.clang();
        clang.args(&source.flags).args(["-S", "-emit-llvm", source.file, "-o", &output]);
        clang.args(self.has_debug_info.then_some("-g"));
        let Some(preparation) = self.preparation else {
            if self.has_plugin {
                clang
                    .arg(self.host.plugin_flag())
                    .arg("-foptimization-record-passes=rebalance-adds");
                clang.arg(format!("-foptimization-record-file={remarks}"));
            }
            folder.run(&mut clang)?;
            folder.run(self.host.tool("opt").args([
                "-passes=verify",
                "-disable-output",
                &output,
            ]))?;
            return folder.read(&output);
        };
        folder.run(clang.args(["-Xclang", "-disable-llvm-passes"]))?;
        let preparation = match self.host.major {
            ..18 => preparation.replace("<no-verify-fixpoint>", ""),
            _ => preparation.to_owned(),
        };
        let mut opt = self.host.tool("opt");
        folder.run(opt.args([
            &format!("-passes={preparation}"),
            "-S",
            &output,
            "-o",
            &prepared,
        ]))?;
        let text = match self.has_plugin {
            true => rebalance(self.host, folder, &prepared, &remarks)?,
            false => folder.read(&prepared)?,
        };
        folder.write(&output, &text)?;
        Ok(text)
    }

    /// Links `input`, with no more optimisation of IR, and returns the command that runs it.
    pub fn link(&self, folder: &Folder, source: &Source, input: &str) -> Result<Command> {
        let program = format!("./{input}.out");
        let mut clang = self.clang();
        clang.arg(Host::default_host().lld_flag());
        clang.args(["-Xclang", "-disable-llvm-passes", input, "-o", &program, "-lm"]);
        folder.run(clang.args(&source.flags).args(&source.linking).arg("-fno-fast-math"))?;
        if !self.target.contains("aarch64") {
            return Ok(Command::new(program));
        }
        let [emulator, options @ ..] = AARCH64_EMULATOR;
        let mut command = Command::new(emulator);
        command.args(options).arg(program);
        Ok(command)
    }

    fn clang(&self) -> Command {
        let mut clang = self.host.tool("clang");
        clang.args(["-w", self.level]).args(self.target.split_whitespace());
        clang
    }
}

/// The IR in `file` after the pass, verified.
pub fn rebalance(host: &Host, folder: &Folder, file: &str, remarks: &str) -> Result<String> {
    let mut opt = host.tool("opt");
    opt.arg(format!("-load-pass-plugin={}", host.plugin().display()));
    opt.args(["-passes=rebalance-adds", "-S", file]);
    folder.run(opt.arg(format!("-pass-remarks-output={remarks}")))
}

impl fmt::Display for Recipe {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let debug = if self.has_debug_info { " -g" } else { "" };
        write!(formatter, "LLVM {} {} {}{debug}", self.host.major, self.level, self.target)?;
        self.preparation.map_or(Ok(()), |it| write!(formatter, ", in opt after {it}"))
    }
}
