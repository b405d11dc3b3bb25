//! Stops a host that the plugin was not built for, with a message in place of a crash.
//!
//! The check runs as the library loads, since a host rejects another plugin API with a stack dump
//! before it registers anything. `build.rs` sees to it that loading gets this far. Nothing here may
//! rely on the layout of an LLVM type.

use std::ffi::{CString, c_uint, c_void};
use std::mem::transmute;
use std::ptr::NonNull;

use crate::report;

const BUILT_FOR: &str = env!("LLVM_MAJOR");
const SUPPORTED: &str = env!("LLVM_MAJORS");
/// The bridge's weak imports, each of which is null if the host lacks it.
const IMPORTS: &str = include_str!(concat!(env!("OUT_DIR"), "/imports.txt"));

/// The number puts it ahead of any C++ constructor.
#[used]
#[unsafe(link_section = ".init_array.00101")]
static ON_LOAD: extern "C" fn() = check;

extern "C" fn check() {
    let Some(complaint) = complaint() else { return };
    report::to_stderr(format!("espalier: error: {complaint}\n").as_bytes());
    // SAFETY: `llvm::sys::RunInterruptHandlers()`, which removes unfinished output files, has this
    // type in every LLVM. `_exit` runs no destructors, which the host's other threads may need.
    unsafe {
        if let Some(clean_up) = symbol("_ZN4llvm3sys20RunInterruptHandlersEv") {
            transmute::<NonNull<c_void>, extern "C" fn()>(clean_up)();
        }
        libc::_exit(1)
    }
}

fn complaint() -> Option<String> {
    let mismatch = format!("this plugin was built for LLVM {BUILT_FOR}, loaded into");
    let Some(major) = host_major() else {
        return Some(format!("{mismatch} an older LLVM than any of {SUPPORTED}"));
    };
    if major.to_string() != BUILT_FOR {
        return Some(format!(
            "{mismatch} LLVM {major}\n\
             Each LLVM from {SUPPORTED} has a plugin of its own. `scripts/install --llvm {major}` \
             installs\nthis host's as PREFIX/lib/espalier/llvm-{major}/libpasses.so."
        ));
    }
    let missing = IMPORTS.lines().find(|name| symbol(name).is_none())?;
    Some(format!(
        "{mismatch} an LLVM {major} that lacks {missing}\n\
         Build the plugin against this host's own LLVM."
    ))
}

/// `LLVMGetVersion` came with LLVM 16. The two before it are known by functions that they added.
fn host_major() -> Option<c_uint> {
    type GetVersion = extern "C" fn(&mut c_uint, &mut c_uint, &mut c_uint);
    let Some(get_version) = symbol("LLVMGetVersion") else {
        let additions = [(15, "LLVMGetAggregateElement"), (14, "LLVMGetGEPSourceElementType")];
        return additions.into_iter().find_map(|(major, name)| symbol(name).map(|_| major));
    };
    let mut major = 0;
    // SAFETY: that is the function's type in LLVM's C API.
    let get_version = unsafe { transmute::<NonNull<c_void>, GetVersion>(get_version) };
    get_version(&mut major, &mut 0, &mut 0);
    Some(major)
}

fn symbol(name: &str) -> Option<NonNull<c_void>> {
    let name = CString::new(name).ok()?;
    // SAFETY: the name ends in a zero.
    NonNull::new(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) })
}
