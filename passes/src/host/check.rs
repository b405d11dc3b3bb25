//! Stops a host that the plugin was not built for, with a message in place of a crash.
//!
//! The check runs as the library loads, since a host rejects another plugin API with a stack dump
//! before it registers anything. `build.rs` sees to it that loading gets this far. Nothing here may
//! rely on the layout of an LLVM type.

use super::process;

const BUILT_FOR: &str = env!("LLVM_MAJOR");
const SUPPORTED: &str = env!("LLVM_MAJORS");
/// The bridge's weak imports, each of which is null if the host lacks it.
const IMPORTS: &str = include_str!(concat!(env!("OUT_DIR"), "/imports.txt"));

/// The number puts it ahead of any C++ constructor.
#[used]
#[unsafe(link_section = ".init_array.00101")]
static ON_LOAD: extern "C" fn() = check;

extern "C" fn check() {
    if let Some(complaint) = complaint() {
        process::stop(&complaint);
    }
}

fn complaint() -> Option<String> {
    let mismatch = format!("this plugin was built for LLVM {BUILT_FOR}, loaded into");
    let Some(major) = process::llvm_major() else {
        return Some(format!("{mismatch} an older LLVM than any of {SUPPORTED}"));
    };
    if major.to_string() != BUILT_FOR {
        return Some(format!(
            "{mismatch} LLVM {major}\n\
             Each LLVM from {SUPPORTED} has a plugin of its own. `scripts/install --llvm {major}` \
             installs\nthis host's as PREFIX/lib/espalier/llvm-{major}/libpasses.so."
        ));
    }
    let missing = IMPORTS.lines().find(|name| process::symbol(name).is_none())?;
    Some(format!(
        "{mismatch} an LLVM {major} that lacks {missing}\n\
         Build the plugin against this host's own LLVM."
    ))
}
