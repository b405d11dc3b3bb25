//! Builds the C program in `runner/`, which calls the kernels that are linked with it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use test_support::{Host, root, run};

use crate::target::{REFERENCE, System, Target};

/// The runner as one object, which is built on first use.
pub fn object(target: Target) -> PathBuf {
    static BUILT: Mutex<BTreeMap<&str, PathBuf>> = Mutex::new(BTreeMap::new());
    BUILT.lock().unwrap().entry(target.name).or_insert_with(|| build(target)).clone()
}

fn build(target: Target) -> PathBuf {
    let host = Host::default_host();
    let mut clang = host.tool("clang");
    clang.current_dir(root().join("tests/differential/runner")).args(target.flags());
    // At -O1 nothing is vectorised, which keeps the faults of `known_faults.rs` out of the runner.
    clang.args(["-O1", "-Wall", "-Wextra", "-Werror", "-ffp-contract=off"]);
    clang.args([&host.lld_flag(), "-r", "-nostdlib", "main.c", "call.c", "data.c", "nest.c"]);
    if target.name == REFERENCE.name {
        clang.arg("tolerance.c");
    } else if target.system == System::RiscV {
        clang.args(["-ffreestanding", "riscv.c"]);
    }
    // It outlives the test, for the commands of a kept case.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("runners");
    fs::create_dir_all(&folder).unwrap();
    let object = folder.join(format!("{}.o", target.name));
    run(clang.arg("-o").arg(&object));
    object
}
