//! The host for LLVM 19 and later: the Rust half of `bridge.cpp`.

use std::ffi::{c_char, c_void};

use super::hook::Hook;
use super::{guarded, run_on_function, start_logging};
use crate::PASSES;
use crate::ir::ffi::{self, Text};
use crate::ir::{Change, Reach};
use crate::pipeline::{self, Scheduled};

/// How many rows of the table `bridge.cpp` has classes for. LLVM names a pass by its class.
const SLOTS: usize = 12;
const _: () = assert!(PASSES.len() <= SLOTS);

/// A function or module pass manager, as `bridge.cpp` wraps it.
#[repr(C)]
struct Manager([u8; 0]);

/// LLVM's `PassPluginLibraryInfo`.
#[repr(C)]
struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(*mut c_void),
    #[cfg(feature = "llvm22")]
    before_code_generation: *const c_void,
}

unsafe extern "C" {
    safe fn espalier_api_version() -> u32;
    fn espalier_register(builder: *mut c_void);
    fn espalier_add_pass(manager: *mut Manager, slot: usize, is_required: bool, pass: *mut c_void);
}

#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> PluginInfo {
    start_logging();
    PluginInfo {
        api_version: espalier_api_version(),
        name: c"espalier".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register: espalier_register,
        #[cfg(feature = "llvm22")]
        before_code_generation: std::ptr::null(),
    }
}

/// # Safety
/// `manager` is live. It takes over the pass.
unsafe fn add(manager: *mut Manager, scheduled: Scheduled) {
    let (slot, is_required) = (scheduled.slot, scheduled.is_required);
    // SAFETY: the caller's promise; the bridge hands the box back to `espalier_drop_pass`.
    unsafe {
        espalier_add_pass(manager, slot, is_required, Box::into_raw(Box::new(scheduled)).cast())
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn espalier_parse_pass(text: Text, manager: *mut Manager) -> bool {
    let scheduled = guarded(|| pipeline::named(&text.to_text()));
    // SAFETY: the bridge passes a live manager.
    scheduled.map(|scheduled| unsafe { add(manager, scheduled) }).is_some()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn espalier_extend_pipeline(
    hook: Hook,
    level: u32,
    manager: *mut Manager,
    modules: *mut c_void,
) {
    // SAFETY: the bridge passes a live manager, and `modules` is what that wraps, or null.
    unsafe { hook.passes(level, modules).into_iter().for_each(|pass| add(manager, pass)) }
}

#[unsafe(no_mangle)]
extern "C" fn espalier_pass_name(slot: usize) -> Text<'static> {
    Text::new(PASSES.get(slot).map_or("", |entry| entry.name))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn espalier_run_pass(
    pass: *mut c_void,
    function: ffi::LLVMValueRef,
    analyses: *mut ffi::AnalysisManager,
    reach: Reach,
) -> Change {
    // SAFETY: the bridge passes a box from `add`, and what its pass manager gave it.
    unsafe { run_on_function(&*pass.cast(), function, analyses, reach) }
}

#[unsafe(no_mangle)]
extern "C" fn espalier_finish_pass(scheduled: &Scheduled) {
    guarded(|| scheduled.finish());
}

#[unsafe(no_mangle)]
extern "C" fn espalier_pass_text(scheduled: &Scheduled) -> Text<'_> {
    Text::new(&scheduled.text)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn espalier_drop_pass(pass: *mut c_void) {
    // SAFETY: the bridge gives back each box from `add` once.
    drop(unsafe { Box::<Scheduled>::from_raw(pass.cast()) });
}
