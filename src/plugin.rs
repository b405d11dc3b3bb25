//! Finds the plugin.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

const MAJOR: &str = env!("LLVM_MAJOR");
const PLUGIN: &str = "libpasses.so";

/// The plugin's absolute path: `opt` would look for a bare name on the loader's path only.
pub fn find(chosen: Option<&Path>) -> Result<PathBuf> {
    if let Some(path) = chosen {
        let found = path.canonicalize();
        return found.with_context(|| format!("cannot find the plugin {}", path.display()));
    }
    for_llvm(MAJOR).map_err(|error| anyhow!("{error}, or pass --plugin"))
}

/// The absolute path of the plugin for one LLVM: in the driver's build folder, or under its prefix.
pub fn for_llvm(major: &str) -> Result<PathBuf> {
    let driver = env::current_exe()?;
    let beside = (major == MAJOR).then(|| driver.with_file_name(PLUGIN));
    let prefix = driver.ancestors().nth(2).unwrap_or(Path::new("/"));
    let installed = prefix.join(format!("lib/espalier/llvm-{major}")).join(PLUGIN);
    beside.iter().chain([&installed]).find_map(|path| path.canonicalize().ok()).with_context(|| {
        format!(
            "there is no plugin for LLVM {major} at {}: run `scripts/install --llvm {major}`",
            installed.display()
        )
    })
}
