//! Asks the host's process what it has, without relying on any one LLVM. `loader` shares this file.

use std::ffi::{CString, c_uint, c_void};
use std::io::{self, Write};
use std::mem::transmute;
use std::ptr::NonNull;

/// `LLVMGetVersion` came with LLVM 16. The two before it are known by functions that they added.
pub fn llvm_major() -> Option<c_uint> {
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

pub fn symbol(name: &str) -> Option<NonNull<c_void>> {
    let name = CString::new(name).ok()?;
    // SAFETY: the name ends in a zero.
    NonNull::new(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) })
}

/// Ends the host with an error, and no stack dump.
pub fn stop(complaint: &str) -> ! {
    let _ = writeln!(io::stderr(), "espalier: error: {complaint}");
    // SAFETY: `llvm::sys::RunInterruptHandlers()`, which removes unfinished output files, has this
    // type in every LLVM. `_exit` runs no destructors, which the host's other threads may need.
    unsafe {
        if let Some(clean_up) = symbol("_ZN4llvm3sys20RunInterruptHandlersEv") {
            transmute::<NonNull<c_void>, extern "C" fn()>(clean_up)();
        }
        libc::_exit(1)
    }
}
