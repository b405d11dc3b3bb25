//! Compiles a program by a recipe.

use std::cell::OnceCell;
use std::process::Command;

use anyhow::Result;
use test_support::Host;

use crate::folder::Folder;
use crate::programs::Source;
use crate::recipe::Recipe;
use crate::runner;
use crate::target::{REFERENCE, Target};

/// Undefined behaviour in a generated program stops the reference, and so is not blamed on a build.
const SANITIZER: [&str; 2] = [
    "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,builtin",
    "-fsanitize-trap=all",
];

/// A program's optimised IR, and the object that was made of it.
pub struct Build<'a> {
    pub folder: &'a Folder,
    pub source: &'a Source,
    pub recipe: Recipe,
    pub ir: String,
    plain: OnceCell<Box<Build<'a>>>,
}

/// A program that has been linked.
pub struct Program {
    path: String,
    target: Target,
}

impl Program {
    pub fn command(&self) -> Command {
        self.target.command(&self.path)
    }
}

impl<'a> Build<'a> {
    pub fn new(folder: &'a Folder, source: &'a Source, recipe: Recipe) -> Result<Self> {
        let ir = optimize(folder, source, recipe)?;
        let mut clang = clang(source, recipe);
        clang.args(["-Xclang", "-disable-llvm-passes"]).args(source.back_end);
        folder.run(clang.args(["-c", &recipe.file("bc"), "-o", &recipe.file("o")]))?;
        Ok(Self { folder, source, recipe, ir, plain: OnceCell::new() })
    }

    /// The same build without the plugin, which is made on first use.
    pub fn plain(&self) -> Result<&Self> {
        if let Some(plain) = self.plain.get() {
            return Ok(plain);
        }
        let plain = Self::new(self.folder, self.source, self.recipe.without_plugin())?;
        Ok(self.plain.get_or_init(|| plain.into()))
    }

    pub fn link(&self) -> Result<Program> {
        link(self.folder, self.source, self.recipe.target, &self.recipe.file("o"))
    }

    /// The IR of one function.
    pub fn function(&self, name: &str) -> &str {
        functions(&self.ir).find(|function| function.0 == name).map_or("", |function| function.1)
    }
}

/// The name and the text of each function that `ir` defines.
pub fn functions(ir: &str) -> impl Iterator<Item = (&str, &str)> {
    ir.split("\ndefine ").skip(1).filter_map(|definition| {
        let (name, rest) = definition.split_once('@')?.1.split_once('(')?;
        Some((name, rest.split_once("\n}")?.0))
    })
}

/// The program unoptimised, for this machine.
pub fn reference(folder: &Folder, source: &Source) -> Result<Program> {
    let mut clang = Host::default_host().tool("clang");
    clang.args(["-w", "-ffp-contract=off"]).args(REFERENCE.flags()).args(SANITIZER);
    folder.run(clang.args(&source.flags).args(["-c", source.file, "-o", "reference.o"]))?;
    link(folder, source, REFERENCE, "reference.o")
}

/// Writes the optimised IR to the recipe's files `bc` and `ll`, and the remarks to `yaml`. Returns
/// the IR. Each step reads bitcode, since LLVM's parser loses the flags of a `phi` or a `select`
/// that has metadata.
pub fn optimize(folder: &Folder, source: &Source, recipe: Recipe) -> Result<String> {
    let [output, prepared, remarks] = ["bc", "before.bc", "yaml"].map(|it| recipe.file(it));
    let (host, mut clang) = (recipe.host, clang(source, recipe));
    clang.args(["-c", "-emit-llvm", source.file, "-o", &output]);
    clang.args(recipe.has_debug_info.then_some("-g"));
    if let Some(preparation) = recipe.preparation {
        folder.run(clang.args(["-Xclang", "-disable-llvm-passes"]))?;
        let passes = match host.major {
            ..18 => format!("-passes={}", preparation.replace("<no-verify-fixpoint>", "")),
            _ => format!("-passes={preparation}"),
        };
        let next = if recipe.has_plugin { &prepared } else { &output };
        folder.run(host.tool("opt").args([&passes, &output, "-o", next]))?;
        if recipe.has_plugin {
            folder.run(rebalancing(host, &prepared, &remarks).args(["-o", &output]))?;
        }
    } else {
        if recipe.has_plugin {
            clang.arg(host.plugin_flag()).arg("-foptimization-record-passes=rebalance-adds");
            clang.arg(format!("-foptimization-record-file={remarks}"));
        }
        folder.run(&mut clang)?;
    }
    let text = folder.run(host.tool("opt").args(["-passes=verify", "-S", &output]))?;
    folder.write(&recipe.file("ll"), &text)?;
    Ok(text)
}

/// `opt`, about to run the pass on `file` and verify the result.
pub fn rebalancing(host: &Host, file: &str, remarks: &str) -> Command {
    let mut opt = host.tool("opt");
    opt.arg(format!("-load-pass-plugin={}", host.plugin().display()));
    opt.args(["-passes=rebalance-adds", file, &format!("-pass-remarks-output={remarks}")]);
    opt
}

fn clang(source: &Source, recipe: Recipe) -> Command {
    let mut clang = recipe.host.tool("clang");
    clang.args(["-w", recipe.level]).args(recipe.target.flags());
    clang.args(&source.flags).args(source.float_flags.split_whitespace());
    clang
}

fn link(folder: &Folder, source: &Source, target: Target, object: &str) -> Result<Program> {
    let (host, path) = (Host::default_host(), format!("./{object}.out"));
    let mut clang = host.tool("clang");
    clang.arg(host.lld_flag()).args(target.flags()).args([object, "-o", &path]);
    clang.args(source.needs_runner.then(|| runner::object(target)));
    folder.run(clang.args(target.libraries(folder)?))?;
    Ok(Program { path, target })
}
