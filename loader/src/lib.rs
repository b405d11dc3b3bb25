//! What the bare name `libpasses.so` leads to under a prefix: a library that loads the plugin for
//! the host's own LLVM, `llvm-N/libpasses.so` beside it.

#[path = "../../passes/src/host/process.rs"]
mod process;

use std::arch::global_asm;
use std::ffi::{CStr, CString, OsStr, c_void};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::{fs, io, mem};

// What the entry point returns has another size in each LLVM, so it cannot be wrapped. As an
// indirect function, it is called by `dlsym`, which hands the host the address that it returns.
global_asm!(".type llvmGetPassPluginInfo, %gnu_indirect_function");

#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> *const c_void {
    let path = plugin().unwrap_or_else(|error| {
        process::stop(&format!("cannot find the installed plugins: {error}"))
    });
    let path = CString::new(path.into_os_string().into_vec()).expect("a path has no zero");
    // SAFETY: the names end in a zero, and after a failure `dlerror` has a message.
    unsafe {
        let library = libc::dlopen(path.as_ptr(), libc::RTLD_LAZY);
        if library.is_null() {
            process::stop(&CStr::from_ptr(libc::dlerror()).to_string_lossy());
        }
        libc::dlsym(library, c"llvmGetPassPluginInfo".as_ptr())
    }
}

/// The host's plugin or, failing that, the newest, which will say what to install.
fn plugin() -> io::Result<PathBuf> {
    let own = own_path().canonicalize()?;
    let wanted = process::llvm_major().map(|major| own.with_file_name(format!("llvm-{major}")));
    let entries = fs::read_dir(own.parent().expect("a file is in a folder"))?;
    let folders = entries.flatten().map(|entry| entry.path()).filter(|path| path.is_dir());
    let chosen = folders.max_by_key(|folder| (Some(folder) == wanted.as_ref(), folder.clone()));
    Ok(chosen.ok_or(io::ErrorKind::NotFound)?.join("libpasses.so"))
}

fn own_path() -> PathBuf {
    // SAFETY: zeros are a valid `Dl_info`, and the address is in this library, which has a name.
    unsafe {
        let mut library: libc::Dl_info = mem::zeroed();
        libc::dladdr(own_path as *const c_void, &mut library);
        OsStr::from_bytes(CStr::from_ptr(library.dli_fname).to_bytes()).into()
    }
}
